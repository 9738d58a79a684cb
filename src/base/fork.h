#pragma once

#include <mutex>

#include "base/busy.h"

// The library's one set of fork handlers, and the mutexes that they hold.
namespace foothill {

// The parts of the library that have state, from the outermost in. Their locks nest in this order, a fork takes them in
// this order, and it lets go of them in the reverse one.
enum class Part {
  kRuntime,
  kVacancies,
  kSockets,
  kCallSites,
  kTrace,
  kShadow,
  kDeviceMemory,
  kComputeThreads,
  kOwnThreads,
  kRecentErrors,
  kCount
};

struct ForkHandlers {
  void (*before)() = nullptr;
  void (*inParent)() = nullptr;
  void (*inChild)() = nullptr;
};

// `handlers` must last as long as the process. Setting them again changes nothing.
void atFork(Part part, const ForkHandlers& handlers) noexcept;

// Holds the part's mutex. No fork happens meanwhile, so a child finds the part's state whole and the mutex free.
class PartLock {
 public:
  explicit PartLock(Part part) noexcept;

 private:
  Busy busy_;
  std::lock_guard<std::mutex> held_;
};

}  // namespace foothill
