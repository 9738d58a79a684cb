#pragma once

#include <cmath>
#include <limits>

#include "ops/common/definition.h"

// How F16 and BF16 tensors meet scalars.
namespace foothill::ops {

// Loads `input` for one node whose F32 result goes straight to `out`. From a 16-bit type to itself no cast is needed,
// since such a node computes in F32 and rounds once.
inline Value loadAsF32(Graph& g, Input input, Output out) {
  return g.load(input, isHalf(input.dtype()) && input.dtype() == out.dtype() ? input.dtype() : DType::kF32);
}

// The vendor's test of whether a scalar lets a 16-bit tensor keep its type. The tolerance is absolute.
inline bool fitsHalf(const Scalar& scalar, DType half) {
  const auto error = static_cast<float>(scalar.to(half).real() - scalar.to(DType::kF32).real());
  return std::fabs(error) <= std::numeric_limits<float>::epsilon();
}

}  // namespace foothill::ops
