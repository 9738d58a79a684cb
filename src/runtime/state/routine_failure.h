#pragma once

#include "base/error.h"

namespace foothill::runtime {

// A status that sound programs meet all the time, such as a timeout. It leaves a message, but is not logged as an
// error.
class RoutineFailure : public Error {
 public:
  using Error::Error;
};

template <class... Args>
[[noreturn]] void failRoutinely(Status status, FormatString<Args...> pattern, const Args&... arguments) {
  throw RoutineFailure(status, format(pattern, arguments...));
}

}  // namespace foothill::runtime
