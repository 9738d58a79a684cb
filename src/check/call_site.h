#pragma once

#include <string>
#include <vector>

#include "check/symbols.h"

namespace foothill::check {

// One of the program's calls, and the stack that it came from. Equal sites are one object, which is never freed.
struct CallSite {
  const char* call;
  bool hasStack = false;
  std::vector<void*> native = {};
  const std::vector<Frame>* python = nullptr;
};
using Site = const CallSite*;

// In place of a call's name, for the handler of a page fault.
inline constexpr const char* kHostCode = "host code";

Site here(const char* call);
// For a call that a framework may have handed to a thread of its own: the Python frames are those of `origin`, if that
// is not null and has any.
Site hereOnBehalfOf(const char* call, Site origin);
// For calls too frequent to be worth the Python frames.
Site hereInNativeCode(const char* call);
// For a site that does not outlive its call. The stack, which is slow to read, is left to `withStack`.
Site thisCall(const char* call, Site origin = nullptr);
Site withStack(Site site);

// The program's frames, innermost first; Python's come before the others.
std::vector<Frame> framesOf(const CallSite& site);
// One line for each, free of anything that changes from run to run.
std::string stackOf(const CallSite& site);

}  // namespace foothill::check
