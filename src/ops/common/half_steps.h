#pragma once

#include "math/pointwise.h"

// A 910B computes on F16 in F16: it rounds a scalar first, and then each step.
namespace foothill::ops {

inline bool roundsEachStep(const Graph& g, DType dtype) { return g.chip() == Chip::k910B && dtype == DType::kF16; }

// As F32.
inline Value roundedToF16(Value x) { return wide(cast(x, DType::kF16)); }

// x + y * factor, as F32.
inline Value plusMultipleInSteps(Value x, Value y, Value factor) {
  return wide(x) + roundedToF16(roundedToF16(y) * roundedToF16(factor));
}

}  // namespace foothill::ops
