#pragma once

#include <acl/acl.h>

#include <bit>

#include "abi/boundary.h"
#include "runtime/state/lookup.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/late_refusals.h"

// What every entry point of the runtime does around its own line or two.
namespace foothill::abi {

template <class Body>
aclError runtimeCall(const char* call, Body&& body) noexcept {
  const aclError status = enter(call, {ACL_ERROR_RT_MEMORY_ALLOCATION, ACL_ERROR_RT_INTERNAL_ERROR}, [&] {
    const Busy busy;
    if (busy.wasSet()) fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "{}", kInterrupted);
    runtime::thisThread.call = call;
    body();
  });
  // Only the ACL_ERROR_RT_ codes count as a last error; their thousands digit is 7.
  if (status != ACL_SUCCESS && status / 1000 % 10 == 7) runtime::thisThread.lastError = status;
  return status;
}

// For a call that stores what `compute` returns in `*result`, the parameter called `name`.
template <class Result, class Compute>
aclError runtimeQuery(const char* call, const char* name, Result* result, Compute&& compute) noexcept {
  return runtimeCall(call, [&] {
    runtime::requireGiven(name, result);
    *result = compute();
  });
}

// For a call that gives a stream work.
template <class Body>
aclError enqueuingCall(const char* call, Body&& body) noexcept {
  return runtime::late::unlessKept(runtimeCall(call, body));
}

// For a call that waits for work, or asks after it. A late refusal may be why it fails, and so comes first.
template <class Body>
aclError awaitingCall(const char* call, Body&& body) noexcept {
  return runtimeCall(call, [&] {
    try {
      body();
    } catch (const Error&) {
      runtime::late::hear();
      throw;
    }
    runtime::late::hear();
  });
}

template <class Result, class Compute>
aclError awaitingQuery(const char* call, const char* name, Result* result, Compute&& compute) noexcept {
  return awaitingCall(call, [&] {
    runtime::requireGiven(name, result);
    *result = compute();
  });
}

inline void requireZero(const char* name, uint64_t value, aclError status = ACL_ERROR_INVALID_PARAM) {
  if (value != 0) fail(status, "{} is {}, but must be 0", name, value);
}

inline uint64_t toAddress(const void* pointer) { return std::bit_cast<uint64_t>(pointer); }
inline void* toPointer(uint64_t address) { return std::bit_cast<void*>(address); }

}  // namespace foothill::abi
