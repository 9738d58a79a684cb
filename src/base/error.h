#pragma once

#include <foothill/backend.h>

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "base/format.h"

namespace foothill {

// The aclnn codes that the library returns.
enum class AclnnStatus : int32_t {};
inline constexpr AclnnStatus kStatusNull{161001};
inline constexpr AclnnStatus kStatusInvalid{161002};
inline constexpr AclnnStatus kStatusRuntime{361001};
inline constexpr AclnnStatus kStatusInternal{561000};
inline constexpr AclnnStatus kStatusNoKernel{561003};
inline constexpr AclnnStatus kStatusNoExecutor{561101};
inline constexpr AclnnStatus kStatusInnerNull{561103};

// A code, and whose it is. The type that it is made from tells which, and each boundary translates what is not its own.
struct Status {
  enum class Space : uint8_t { kRuntime, kOperators, kBackend };

  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Status(int32_t aclError) : space(Space::kRuntime), code(aclError) {}
  constexpr Status(AclnnStatus status) : space(Space::kOperators), code(static_cast<int32_t>(status)) {}
  constexpr Status(FoothillStatus status) : space(Space::kBackend), code(status) {}
  // NOLINTEND(google-explicit-constructor)
  bool operator==(const Status&) const = default;

  Space space;
  int32_t code;
};

// A failure with its status. The name of the call is added where it is caught.
class Error : public std::exception {
 public:
  Error(Status status, std::string message) : status_(status), message_(std::move(message)) {}
  Status status() const { return status_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  Status status_;
  std::string message_;
};

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Status status, FormatString<Args...> pattern,
                                                 const Args&... arguments) {
  throw Error(status, format(pattern, arguments...));
}

// Refuses an operator's argument.
template <class... Args>
[[noreturn]] void refuse(FormatString<Args...> pattern, const Args&... arguments) {
  fail<Args...>(kStatusInvalid, pattern, arguments...);
}

}  // namespace foothill
