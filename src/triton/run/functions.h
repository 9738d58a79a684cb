#pragma once

#include <functional>

#include "triton/emit/program.h"

namespace foothill::triton {

// What a site has the host do. It reads `a` and `b`, and writes `out`.
using Routine = std::function<void(void* out, const void* a, const void* b)>;

Routine routineOf(const service::Function& function);

}  // namespace foothill::triton
