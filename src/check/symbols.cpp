#include "check/symbols.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <bit>
#include <cstdlib>
#include <memory>
#include <set>
#include <unordered_map>

#include FOOTHILL_BACKTRACE_HEADER
#include "base/fork.h"
#include "base/format.h"
#include "base/immortal.h"

namespace foothill::check {
namespace {

std::string demangled(const char* name) {
  if (name == nullptr) return {};
  // A short C name may pass for a mangled type.
  const std::unique_ptr<char, void (*)(void*)> readable(
      std::string_view(name).starts_with("_Z") ? __cxxabiv1::__cxa_demangle(name, nullptr, nullptr, nullptr) : nullptr,
      std::free);
  return readable ? readable.get() : name;
}

void ignoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

class Symbols {
 public:
  const std::vector<Frame>& at(const char* instruction) {
    const auto known = frames_.find(instruction);
    return known != frames_.end() ? known->second : frames_[instruction] = lookUp(instruction);
  }

 private:
  // libbacktrace knows only the libraries that were loaded when it first looked.
  void coverLibraryAt(uintptr_t base) {
    if (bases_.contains(base)) return;
    state_ = backtrace_create_state(nullptr, 0, ignoreError, nullptr);
    dl_iterate_phdr(
        [](dl_phdr_info* library, size_t /*size*/, void* bases) noexcept {
          static_cast<std::set<uintptr_t>*>(bases)->insert(library->dlpi_addr);
          return 0;
        },
        &bases_);
  }

  std::vector<Frame> lookUp(const char* instruction) {
    Dl_info info = {};
    link_map* file = nullptr;
    if (dladdr1(instruction, &info, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP) == 0) return {Frame{}};
    coverLibraryAt(file->l_addr);
    const auto address = std::bit_cast<uintptr_t>(instruction);
    std::vector<Frame> frames;
    const char* symbol = info.dli_sname;
    if (state_ != nullptr) {
      const auto addFrame = [](void* all, uintptr_t /*pc*/, const char* source, int line, const char* name) noexcept {
        static_cast<std::vector<Frame>*>(all)->push_back({demangled(name), source != nullptr ? source : "", line});
        return 0;
      };
      const auto setSymbol = [](void* result, uintptr_t /*pc*/, const char* name, uintptr_t, uintptr_t) {
        if (name != nullptr) *static_cast<const char**>(result) = name;
      };
      backtrace_pcinfo(state_, address, addFrame, ignoreError, &frames);
      backtrace_syminfo(state_, address, setSymbol, ignoreError, static_cast<void*>(&symbol));
    }
    if (frames.empty()) frames.emplace_back();
    // Debugging information gives a function that is not exported only its bare name.
    if (symbol != nullptr) frames.back().function = demangled(symbol);
    for (Frame& frame : frames) {
      frame.binary = info.dli_fname;
      frame.offset = address - file->l_addr;
    }
    return frames;
  }

  backtrace_state* state_ = nullptr;
  std::set<uintptr_t> bases_;
  std::unordered_map<const char*, std::vector<Frame>> frames_;
};

// A return address can lie just past its function.
const char* callBefore(const void* returnAddress) { return static_cast<const char*>(returnAddress) - 1; }

const void* libraryOf(const void* address) {
  Dl_info info = {};
  dladdr(address, &info);
  return info.dli_fbase;
}

}  // namespace

std::string describe(const Frame& frame) {
  if (frame.file.empty() && frame.binary.empty()) return "(unknown)";
  const std::string place =
      !frame.file.empty() ? format("{}:{}", frame.file, frame.line) : format("{}+{:#x}", frame.binary, frame.offset);
  return frame.function.empty() ? place : format("{} at {}", frame.function, place);
}

const std::vector<Frame>& framesAt(const void* returnAddress) {
  const PartLock lock(Part::kCallSites);
  return immortal<Symbols>().at(callBefore(returnAddress));
}

bool isInThisLibrary(const void* returnAddress) {
  static const char kMarker = 0;
  return libraryOf(callBefore(returnAddress)) == libraryOf(&kMarker);
}

}  // namespace foothill::check
