#pragma once

#include "math/products.h"
#include "ops/common/definition.h"
#include "ops/common/packed.h"

// The operands of quantisers and quantised products.
namespace foothill::ops {

// Signed 4-bit codes come as INT4, or eight to an I32 with the lowest first.
inline constexpr DTypeSet kFourBitCodes{DType::kI4, DType::kI32};
inline constexpr DTypeSet kFloatCodes = kFloat8 | kFloat4;
// Scales as aclnnTransQuantParamV2 packs them.
inline constexpr DTypeSet kPackedScales{DType::kI64, DType::kU64};

// As it lies in memory, but 4-bit integers, which run along the last axis, as one I8 each, and 4-bit floats as BF16.
Value loadCodes(Graph& g, Input x);
// Beside 4-bit weights, a chip takes 8 from each INT8 value, and the caller gives a term that makes up for it.
inline bool isShifted(Input x, Input weight) {
  return x.dtype() == DType::kI8 && kFourBitCodes.contains(weight.dtype());
}
inline Value loadActivations(Graph& g, Input x, Input weight) {
  return isShifted(x, weight) ? cast(g.strided(x), DType::kF32) - 8 : loadCodes(g, x);
}
// The type of the codes in an output.
inline DType codesOf(Output out) { return out.dtype() == DType::kI32 ? DType::kI4 : out.dtype(); }
// The reverse of loadCodes. Refuses an output of another shape.
void storeCodes(Graph& g, Value codes, Output out);

// Matrices of `depth` rows, read in place whatever their storage shape says. 4-bit integers get a scale of 1,
// and 4-bit floats come as BF16.
QuantizedMatrix loadWeights(Graph& g, Input weight, int64_t depth, bool transposed = false);
// As loadWeights, where they can only be codes, so that an F32 holds eight of E2M1.
QuantizedMatrix loadWeightCodes(Graph& g, Input weight, int64_t depth, bool transposed = false);
inline constexpr DTypeSet kFloatWeightCodes = kFloatCodes | DTypeSet{DType::kF32};
// The bytes of 4-bit matrices. `codes` is that argument as it is read or written, perhaps transposed.
QuantizedMatrix pairsIn(Input weight, Value codes, int64_t depth);

// A packed scale's F32 values, or else the scale itself.
Value plainScale(Value scale);
// Any of these may be absent. A bias of I32 is added before the scales, and any other after them. So is the offset,
// which takes the place of a packed scale's own.
Scaling scalingOf(Value scale, Value offset, Value rowScale, Value bias);

// Whether the second last axis is the one that is consecutive in memory.
bool liesTransposed(Input matrices);

// The type in which to compute a product for this output, and its store: I8 is rounded from F32, and saturates.
inline DType productTypeFor(Output out) { return out.dtype() == DType::kI8 ? DType::kF32 : out.dtype(); }
void storeProduct(Value product, Value target);

namespace require {

// Refuses a dstType that is not the dtype of y. An I32 output of 4-bit codes may be named either way.
void namedBy(int64_t dstType, Output y);
// A 910B takes at most 65,535 elements on the axis of a matrix that is consecutive in memory.
void shortInnerAxis(Input matrices);
// Refuses unless `other` allows it: "scale has dtype FLOAT, but must be BF16, since out has dtype BF16".
void dtypeBeside(Input operand, DTypeSet allowed, Input other);

}  // namespace require
}  // namespace foothill::ops
