#pragma once

#include "ops/common/parameters.h"

// Scalars that may lie outside the range of the tensor beside them.
namespace foothill::ops {

enum class Fit : uint8_t { kBelow, kWithin, kAbove, kNaN };

// Where a real scalar, less its fraction, lies against an integer dtype. Every other dtype counts as holding it.
Fit fitOf(const Scalar& scalar, DType dtype);
inline bool fits(const Scalar& scalar, DType dtype) { return fitOf(scalar, dtype) == Fit::kWithin; }

// Refuses one that does not fit.
void requireFit(ScalarInput scalar, DType dtype);

// A scalar that is written as it is to a tensor of `dtype`. As in PyTorch, an integer dtype must hold it, a small
// negative integer stands for its bits in an unsigned one, and anything but 0 is a true BOOL.
Scalar fillScalar(ScalarInput scalar, DType dtype);
inline Value fillValue(Graph& g, ScalarInput scalar, DType dtype) {
  return g.constant(fillScalar(scalar, dtype), dtype);
}

}  // namespace foothill::ops
