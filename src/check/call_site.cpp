#include "check/call_site.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>

#include "base/format.h"
#include "check/symbol_table.h"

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
  const char* const instruction = static_cast<const char*>(frame) - 1;
  Dl_info info = {};
  link_map* file = nullptr;
  if (dladdr1(instruction, &info, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP) == 0) return "(unknown)";
  const uint64_t address = reinterpret_cast<uintptr_t>(instruction) - file->l_addr;
  std::string place = format("{}+{:#x}", info.dli_fname, address);
  const std::string name = info.dli_sname != nullptr
                               ? info.dli_sname
                               : functionAt(*file->l_name != '\0' ? file->l_name : "/proc/self/exe", address);
  if (name.empty()) return place;
  // A short C name may pass for a mangled type.
  const std::unique_ptr<char, void (*)(void*)> readable(
      name.starts_with("_Z") ? __cxxabiv1::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr,
      std::free);
  return format("{} at {}", readable ? readable.get() : name.c_str(), place);
}

// The vendor-named libraries leave a frame of their own only in an unoptimised build.
bool isForwarder(const void* frame, const char* call) {
  const char* name = symbolOf(frame).dli_sname;
  return name != nullptr && std::string_view(name).starts_with(call);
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
  if (frame != end && isForwarder(*frame, site.call)) ++frame;
  std::string text;
  for (int number = 0; frame != end; ++frame, ++number) text += format("    #{} {}\n", number, describeFrame(*frame));
  return text;
}

}  // namespace foothill::check
