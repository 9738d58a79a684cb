#pragma once

#include "base/error.h"
#include "runtime/state/observer.h"

// What happens where a call enters the library and where a failure leaves it.
namespace foothill::abi {

// What a family of entry points returns for failures that have no status of its own space.
struct FallbackStatuses {
  Status outOfMemory;
  Status internal;
};

inline constinit std::atomic<bool> libraryIsPrepared = false;
// Sets the fork handlers, the observer and the journal.
void prepareLibrary();

// Inside a catch block: shows a Mistake to the observer, records the failure and returns its status.
int32_t reportFailure(const char* call, FallbackStatuses fallback) noexcept;

template <class Body>
int32_t enter(const char* call, FallbackStatuses fallback, Body&& body) noexcept {
  try {
    if (!libraryIsPrepared.load(std::memory_order_acquire)) prepareLibrary();
    body();
    return 0;
  } catch (...) {
    return reportFailure(call, fallback);
  }
}

}  // namespace foothill::abi
