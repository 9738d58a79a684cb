#pragma once

#include <array>
#include <memory>
#include <string>

namespace foothill::check {

// One of the program's calls, and the stack that it came from.
struct CallSite {
  const char* call;
  std::array<void*, 40> frames;
  int depth;
};
using Site = std::shared_ptr<const CallSite>;

Site here(const char* call);

// One line for each of the program's frames, free of anything that changes from run to run.
std::string stackOf(const CallSite& site);

}  // namespace foothill::check
