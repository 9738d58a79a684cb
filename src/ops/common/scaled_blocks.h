#pragma once

#include "math/block_scales.h"
#include "ops/common/codes.h"

// Tensors of codes with a scale for each block. An MX scale is E8M0, paired along the blocks' axis as by pairedAlong.
namespace foothill::ops {

inline constexpr DTypeSet kMxCodes = kFloatCodes - DTypeSet{DType::kHiFloat8};

// ---- Writing

// F32 as the codes of `out`, whose dtype must have that mode of rounding.
void storeRoundedCodes(Value x, OptionalText roundMode, Output out);

// How a block's peak gives its power of two.
struct MxScaling {
  enum Algorithm : uint8_t { kBelowPeak, kAbovePeak, kAboveLimit };

  int64_t scaleAlg = kBelowPeak;
  double dstTypeMax = 0;
  double leastPeak = 0;

  Value powers(Value peaks, DType codes) const;
};
void storeMxScales(Value powers, int axis, Output out);
void storeMx(Value x, const AxisBlocks& blocks, const MxScaling& scaling, OptionalText roundMode, Output codesOut,
             Output scalesOut);
// The blocks of an MX format, which with `ends` begin anew in each segment.
inline AxisBlocks mxBlocks(Value model, int axis, Value ends = {}) { return {model, axis, kMxBlock, ends, 2}; }

// ---- Reading

inline bool isMxScale(OptionalInput scale) { return scale && scale.dtype() == DType::kE8M0; }
// As F32. The scale may also be unpaired, and may lack all the axes before those of a matrix.
Value loadMxScales(Input scale, Value codes, const AxisBlocks& blocks);

// The extents of a matrix's blocks. One that is 0 follows from the shape of the scale.
struct BlockExtents {
  int64_t depth = 0;
  int64_t other = 0;
  bool prefersWide = false;  // where the shape fits both kWideBlock and another
};
// The values of matrices whose sums run along axis -1 or -2: BF16 for an MX scale, which holds them, and else F32.
Value withBlockScales(Value codes, Input scale, int depthAxis, const BlockExtents& extents);
// For such a matrix that is the transpose of the one that was given, and whose scale lies as that one does.
inline Value withBlockScales(Value codes, Input scale, int depthAxis, const BlockExtents& extents, bool transposed) {
  if (!transposed) return withBlockScales(codes, scale, depthAxis, extents);
  return transpose(withBlockScales(transpose(codes), scale, -3 - depthAxis, extents));
}
// Only integer codes can be multiplied as they lie. Any others are given their scale here.
QuantizedMatrix readyToMultiply(const QuantizedMatrix& weights);

}  // namespace foothill::ops
