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
// For a site that does not outlive its call. The stack, which is slow to read, is left to `withStack`.
Site thisCall(const char* call);
Site withStack(const Site& site);

// One line for each of the program's frames, free of anything that changes from run to run.
std::string stackOf(const CallSite& site);

}  // namespace foothill::check
