#pragma once

#include "math/norm_gradient.h"
#include "math/norms.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/reduction.h"

// What the normalisations and their gradients share.
namespace foothill::ops {

inline constexpr Rule kAllFloating = rule::dtypes("@inputs @outputs", kStatisticTypes);

// Weights, statistics and their gradients come in any shape with the right number of elements: callers disagree on
// which axes of extent 1 they keep.

void requireElementsFor(Input operand, Dims shape);
// In `shape` and as `dtype`, or absent if the input is.
Value loadShaped(Graph& g, OptionalInput input, Dims shape, DType dtype);
void storeShaped(Value value, OptionalOutput out);

// Refuses an output of another shape than the input.
void requireShapeKept(Input input, OptionalOutput out);

}  // namespace foothill::ops
