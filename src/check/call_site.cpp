#include "check/call_site.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <cstdlib>

#include "base/format.h"

namespace foothill::check {
namespace {

constexpr int kStackUnread = -1;

// A return address can lie just past its function, so the byte before it is looked up.
Dl_info symbolOf(const void* frame) {
  Dl_info info = {};
  dladdr(static_cast<const char*>(frame) - 1, &info);
  return info;
}

bool isOurs(const void* frame) {
  static const char kMarker[2] = {};
  return symbolOf(frame).dli_fbase == symbolOf(kMarker + 1).dli_fbase;
}

std::string describeFrame(const void* frame) {
  const Dl_info info = symbolOf(frame);
  if (info.dli_fname == nullptr) return "(unknown)";
  const auto offset = static_cast<const char*>(frame) - 1 - static_cast<const char*>(info.dli_fbase);
  std::string place = format("{}+{:#x}", info.dli_fname, offset);
  if (info.dli_sname == nullptr) return place;
  const std::unique_ptr<char, void (*)(void*)> readable(
      __cxxabiv1::__cxa_demangle(info.dli_sname, nullptr, nullptr, nullptr), std::free);
  return format("{} at {}", readable ? readable.get() : info.dli_sname, place);
}

}  // namespace

Site here(const char* call) {
  auto site = std::make_shared<CallSite>();
  site->call = call;
  site->depth = backtrace(site->frames.data(), static_cast<int>(site->frames.size()));
  return site;
}

Site thisCall(const char* call) { return std::make_shared<CallSite>(CallSite{call, {}, kStackUnread}); }

Site withStack(const Site& site) { return site->depth == kStackUnread ? here(site->call) : site; }

std::string stackOf(const CallSite& site) {
  const auto end = site.frames.begin() + site.depth;
  // A sanitizer may put a frame of its own before the library's.
  auto frame = std::find_if_not(std::find_if(site.frames.begin(), end, isOurs), end, isOurs);
  std::string text;
  for (int number = 0; frame != end; ++frame, ++number) text += format("    #{} {}\n", number, describeFrame(*frame));
  return text;
}

}  // namespace foothill::check
