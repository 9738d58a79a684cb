#pragma once

#include <cstdint>

#include "base/function_ref.h"

namespace foothill::triton {

struct Crash {
  int signal = 0;  // 0 if there was none
  uint64_t address = 0;
};

// Runs `body` until it returns, crashes or abandons. The last two destroy nothing that is on its stack. A crash outside
// this call goes to the handler that the process had before.
Crash runGuarded(FunctionRef<void()> body);
[[noreturn]] void abandonGuarded();

}  // namespace foothill::triton
