#pragma once

#include "math/quantize.h"
#include "ops/common/codes.h"

// The last step of the operators that quantise their own result.
namespace foothill::ops {

// The floats that such an operator takes, and the codes that it gives.
inline constexpr ChipDTypes kQuantisable{.any = kSingleOrHalf, .ascend910B = kHalves};
inline constexpr ChipDTypes kCodesOfAByte{.any = kFloat8 | DTypeSet{DType::kI8}, .ascend910B = {DType::kI8}};

// As F32 that broadcasts to `shape`, or absent. It has one element, or one for each place of the last axis or of all.
Value loadRowFactors(Graph& g, OptionalInput factors, Dims shape);

// x / scale + offset, or x * scale + offset. Either may be absent.
Value rescaled(Value x, Value scale, Value offset, bool divides);

// The largest magnitude along the last axis, or 0 if that is empty.
Value rowPeaks(Value x);
// `out` has the shape of `scales`, less its last axis.
void storeRowScales(Value scales, Output out);
// Stores the scales that take each row's peak to the largest code, and returns x divided by them.
Value scaledByRows(Value x, DType codes, Output scaleOut);

}  // namespace foothill::ops
