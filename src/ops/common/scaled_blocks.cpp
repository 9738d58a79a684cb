#include "ops/common/scaled_blocks.h"

#include <string_view>

#include "math/quantize.h"
#include "ops/common/elements.h"
#include "ops/common/images.h"

namespace foothill::ops {
namespace {

// To the value of a 4-bit float below, or else to the nearest with ties away from zero.
Value onGridOfFloat4(Value x, DType codes, bool down) {
  const Value held = clamp(x, -largestCode(codes), largestCode(codes));
  const Value step =
      codes == DType::kE1M2 ? x.graph->constant(0.25, DType::kF32) : maximum(powerBelow(abs(held), codes) * 2, 0.5);
  const Value steps = held / step;
  return (down ? floor(steps) : copySign(trunc(steps * 2) - trunc(steps), steps)) * step;
}

// The node adds its third input, so that brings in an F32.
Value hybridCodes(Value x) {
  Graph& g = *x.graph;
  return g.elementwise(FOOTHILL_OP_QUANTIZE, {g.constant(-0.0, DType::kF16), g.constant(1, DType::kF32), x},
                       DType::kHiFloat8, {FOOTHILL_ROUND_HYBRID});
}

Value codesRoundedAs(std::string_view mode, Value x, DType codes) {
  if (mode.empty() || mode == (codes == DType::kHiFloat8 ? "round" : "rint")) return quantized(x, codes);
  if (codes == DType::kHiFloat8 && mode == "hybrid") return hybridCodes(x);
  if (kFloat4.contains(codes) && (mode == "round" || mode == "floor")) return onGridOfFloat4(x, codes, mode == "floor");
  if (!kFloatCodes.contains(codes)) {
    if (mode == "round") return quantized(x, codes);
    if (mode == "floor") return quantized(floor(x), codes);
    if (mode == "ceil") return quantized(ceil(x), codes);
    if (mode == "trunc") return quantized(trunc(x), codes);
  }
  refuse("roundMode is {}, which codes of {} lack. Their usual one is {}", quoted(mode), codes,
         quoted(codes == DType::kHiFloat8 ? "round" : "rint"));
}

int64_t extentOfBlocks(Input scale, int64_t count, int64_t extent, int64_t given, bool prefersWide) {
  if (given == 0 && count == extent) return 1;
  const bool divides = count > 0 && extent > 0 && extent % count == 0;
  const bool fitsWide = blockCount(extent, kWideBlock) == count;
  int64_t size = given;
  if (given == 0) size = divides && !(prefersWide && fitsWide) ? extent / count : kWideBlock;
  if (blockCount(extent, size) != count) {
    refuse("{} has shape {}, but an axis of {} has {} blocks of {}", scale.name(), scale.shape(), extent,
           blockCount(extent, size), size);
  }
  return size;
}

}  // namespace

void storeRoundedCodes(Value x, OptionalText roundMode, Output out) {
  storeCodes(*x.graph, codesRoundedAs(roundMode != nullptr ? roundMode : "", x, codesOf(out)), out);
}

Value MxScaling::powers(Value peaks, DType codes) const {
  if (dstTypeMax != 0 && scaleAlg != kAboveLimit) refuse("dstTypeMax is {}, but only scaleAlg 2 has one", dstTypeMax);
  if (leastPeak > 0) peaks = maximum(peaks, leastPeak);
  if (scaleAlg == kBelowPeak) return powerBelow(peaks, codes);
  return powerAbove(peaks / (dstTypeMax != 0 ? dstTypeMax : largestCode(codes)));
}

void storeMxScales(Value powers, int axis, Output out) {
  storeElements(*powers.graph, pairedAlong(exponentsOf(powers), axis), out);
}

void storeMx(Value x, const AxisBlocks& blocks, const MxScaling& scaling, OptionalText roundMode, Output codesOut,
             Output scalesOut) {
  const Value powers = scaling.powers(blocks.peaks(x), codesOut.dtype());
  storeRoundedCodes(blocks.divided(x, maximum(powers, kLeastOfE8M0)), roundMode, codesOut);
  storeMxScales(powers, blocks.axis(), scalesOut);
}

Value loadMxScales(Input scale, Value codes, const AxisBlocks& blocks) {
  const Value given = elementsOf(*codes.graph, scale);
  const int64_t pairs = blockCount(blocks.count(), 2);
  const auto shapeFor = [&](int rank, int64_t extent) {
    return withExtent(codes.shape().part(codes.rank() - rank, codes.rank()), rank + blocks.axis(), extent);
  };
  const auto pairedShape = [&](int rank) {
    Shape shape = shapeFor(rank, pairs);
    shape.push(2);
    return shape;
  };
  for (const int rank : {codes.rank(), std::min(codes.rank(), std::max(2, -blocks.axis()))}) {
    const int axis = rank + blocks.axis();
    const bool paired = scale.shape() == pairedShape(rank);
    if (paired || scale.shape() == shapeFor(rank, 2 * pairs) || scale.shape() == shapeFor(rank, blocks.count())) {
      const Value inLine = paired ? flatten(moveAxis(given, -1, axis + 1), axis, axis + 1) : given;
      return powersOf(slice(inLine, axis, 0, blocks.count()));
    }
  }
  refuse("{} has shape {}, but must have shape {}", scale.name(), scale.shape(), pairedShape(codes.rank()));
}

Value withBlockScales(Value codes, Input scale, int depthAxis, const BlockExtents& extents) {
  if (isMxScale(scale)) {
    if ((extents.depth != 0 && extents.depth != kMxBlock) || extents.other > 1) {
      refuse("{} has dtype {}, whose blocks are 1 by {}, but the group size makes them {} by {}", scale.name(),
             scale.dtype(), kMxBlock, extents.other, extents.depth);
    }
    const AxisBlocks blocks = mxBlocks(codes, depthAxis);
    return blocks.multiplied(codes, loadMxScales(scale, codes, blocks), DType::kBF16);
  }
  require::rankIn(scale, 2, codes.rank());
  require::broadcastable(
      scale, joined(codes.shape().part(0, codes.rank() - 2), scale.shape().part(scale.rank() - 2, scale.rank())));
  const Value scales = plainScale(codes.graph->strided(scale));
  const auto blocksOn = [&](int axis, int64_t given) {
    return AxisBlocks(codes, axis,
                      extentOfBlocks(scale, scales.extent(axis), codes.extent(axis), given, extents.prefersWide));
  };
  const Value ofLines = blocksOn(-3 - depthAxis, extents.other).spread(scales);
  return blocksOn(depthAxis, extents.depth).multiplied(codes, ofLines);
}

QuantizedMatrix readyToMultiply(const QuantizedMatrix& weights) {
  if (!weights.scale || weights.codes.dtype() == DType::kI8) return weights;
  if (weights.offset) refuse("antiquantOffset is given, but the weights are not integers");
  return {AxisBlocks(weights.codes, -2, weights.group).multiplied(weights.codes, weights.scale)};
}

}  // namespace foothill::ops
