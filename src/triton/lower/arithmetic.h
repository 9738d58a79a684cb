#pragma once

#include "triton/lower/lowering.h"

namespace foothill::triton {

// What the operation of this name, such as arith.addf, gives. Small floats are computed in F32 and rounded.
Tensor arithmetic(Emitter& out, std::string_view name, const Parts& operands);

}  // namespace foothill::triton
