#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "base/format.h"

namespace foothill {

// The aclnn codes that the layers below the ABI need.
inline constexpr int32_t kStatusNull = 161001;
inline constexpr int32_t kStatusInvalid = 161002;
inline constexpr int32_t kStatusRuntime = 361001;
inline constexpr int32_t kStatusInternal = 561000;
inline constexpr int32_t kStatusNoKernel = 561003;
inline constexpr int32_t kStatusNoExecutor = 561101;

// A failure with the status that the C caller gets. The name of the call is added where it is caught.
class Error : public std::exception {
 public:
  Error(int32_t status, std::string message) : status_(status), message_(std::move(message)) {}
  int32_t status() const { return status_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  int32_t status_;
  std::string message_;
};

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail(int32_t status, FormatString<Args...> pattern,
                                                 const Args&... arguments) {
  throw Error(status, format(pattern, arguments...));
}

// Refuses an operator's argument.
template <class... Args>
[[noreturn]] void refuse(FormatString<Args...> pattern, const Args&... arguments) {
  fail<Args...>(kStatusInvalid, pattern, arguments...);
}

// What a family of entry points returns for failures that carry no status of their own.
struct FallbackStatuses {
  int32_t outOfMemory;
  int32_t internal;
};

// Inside a catch block: records the exception as a failure of `call` and returns its status.
int32_t reportCurrentException(const char* call, FallbackStatuses fallback) noexcept;

// Turns an exception into a status, a message and a log line. Entry points use abi::enter, which also serves checking.
template <class Body>
int32_t guarded(const char* call, FallbackStatuses fallback, Body&& body) noexcept {
  try {
    body();
    return 0;
  } catch (...) {
    return reportCurrentException(call, fallback);
  }
}

}  // namespace foothill
