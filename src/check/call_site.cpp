#include "check/call_site.h"

#include <execinfo.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "base/fork.h"
#include "base/format.h"
#include "base/immortal.h"
#include "check/python_stack.h"

namespace foothill::check {
namespace {

constexpr int kMostNativeFrames = 48;
// Under Python's frames lie dozens of the framework's and the interpreter's, which would bury the report.
constexpr size_t kNativeFramesShownWithPython = 3;

using Frames = std::vector<Frame>;

struct SiteOrder {
  bool operator()(const CallSite& a, const CallSite& b) const {
    const auto keyOf = [](const CallSite& site) {
      return std::tie(site.call, site.hasStack, site.python, site.native);
    };
    return keyOf(a) < keyOf(b);
  }
  bool operator()(const Frames& a, const Frames& b) const {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(), [](const Frame& x, const Frame& y) {
      return std::tie(x.line, x.function, x.file) < std::tie(y.line, y.function, y.file);
    });
  }
};

template <class T>
const T* interned(T value) {
  const PartLock lock(Part::kCallSites);
  return &*immortal<std::set<T, SiteOrder>>().insert(std::move(value)).first;
}

const Frames* pythonFrames(const Frames* known) {
  if (known != nullptr) return known;
  Frames frames = pythonStack();
  return frames.empty() ? nullptr : interned(std::move(frames));
}

Site withNativeFrames(const char* call, const Frames* python) {
  std::array<void*, kMostNativeFrames> frames{};
  const int depth = backtrace(frames.data(), kMostNativeFrames);
  return interned(CallSite{call, true, std::vector<void*>(frames.begin(), frames.begin() + depth), python});
}

const Frames* pythonFramesOf(Site site) { return site != nullptr ? site->python : nullptr; }

}  // namespace

Site here(const char* call) { return hereOnBehalfOf(call, nullptr); }

Site hereOnBehalfOf(const char* call, Site origin) {
  return withNativeFrames(call, pythonFrames(pythonFramesOf(origin)));
}

Site hereInNativeCode(const char* call) { return withNativeFrames(call, nullptr); }

Site thisCall(const char* call, Site origin) { return interned(CallSite{call, false, {}, pythonFramesOf(origin)}); }

Site withStack(Site site) { return site->hasStack ? site : hereOnBehalfOf(site->call, site); }

std::vector<Frame> framesOf(const CallSite& site) {
  Frames frames = site.python != nullptr ? *site.python : Frames();
  const auto end = site.native.end();
  // A sanitizer may put a frame of its own before the library's.
  auto address = std::find_if_not(std::find_if(site.native.begin(), end, isInThisLibrary), end, isInThisLibrary);
  // Next may come the return from a signal handler or, in an unoptimised build, a vendor-named library.
  const bool isFault = site.call == std::string_view(kHostCode);
  if (address != end && (isFault || framesAt(*address).back().function.starts_with(site.call))) ++address;
  for (; address != end; ++address) {
    const Frames& found = framesAt(*address);
    frames.insert(frames.end(), found.begin(), found.end());
  }
  return frames;
}

std::string stackOf(const CallSite& site) {
  const Frames frames = framesOf(site);
  const size_t inPython = site.python != nullptr ? site.python->size() : 0;
  const size_t shown = inPython > 0 ? std::min(frames.size(), inPython + kNativeFramesShownWithPython) : frames.size();
  std::string text;
  for (size_t index = 0; index < shown; ++index) {
    const Frame& frame = frames[index];
    text += index < inPython ? format("    File \"{}\", line {}, in {}\n", frame.file, frame.line, frame.function)
                             : format("    #{} {}\n", index - inPython, frame);
  }
  return text;
}

}  // namespace foothill::check
