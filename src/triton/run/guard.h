#pragma once

#include "base/function_ref.h"

namespace foothill::triton {

// Runs `body` until it returns, crashes or abandons. The last two destroy nothing that is on its stack. A crash outside
// this call goes to the handler that the process had before.
bool crashes(FunctionRef<void()> body);
[[noreturn]] void abandonBody();

}  // namespace foothill::triton
