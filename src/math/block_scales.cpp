#include "math/block_scales.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/indexed.h"
#include "math/pointwise.h"
#include "math/quantize.h"
#include "math/segments.h"

namespace foothill {
namespace {

constexpr int kF32FractionBits = 23;
constexpr int32_t kF32FractionMask = (1 << kF32FractionBits) - 1;
constexpr int32_t kF32ExponentMask = 0xFF << kF32FractionBits;

bool runsDownColumns(Value x) { return x.rank() >= 2 && stridesOf(x.data())[x.rank() - 2] == 1 && x.extent(-1) > 1; }

}  // namespace

AxisBlocks::AxisBlocks(Value model, int axis, int64_t size, Value ends, int64_t run)
    : axis_(fromEnd(axis, model.rank()) - model.rank()),
      extent_(model.extent(axis)),
      size_(std::clamp<int64_t>(extent_, 1, size)),
      count_(ends ? run * (extent_ / size / run + ends.count()) : blockCount(extent_, size)) {
  if (!ends) return;
  const Value segments = segmentOfEach(ends, extent_);
  const Value begins = selectAlong(padAlong(ends, 0, 1, 0), 0, segments);
  const Value blocks = (begins / size / run + segments) * run + (iota(*model.graph, extent_) - begins) / size;
  blockOfPlace_ = where(segments < ends.count(), blocks, count_);
}

Value AxisBlocks::split(Value x, int axis) const {
  const int64_t lacking = (size_ - extent_ % size_) % size_;
  return splitAxis(lacking == 0 ? x : padAlong(asFloatFactor(x), axis, 0, lacking), axis, Shape{count_, size_});
}

Value AxisBlocks::joined(Value blocks, int axis) const {
  return slice(flatten(blocks, axis - 1, axis), axis, 0, extent_);
}

Value AxisBlocks::peaks(Value x) const {
  if (!blockOfPlace_) return pick(amax(abs(wide(split(x, axis_))), axis_), axis_, 0);
  const int axis = x.rank() + axis_;
  const Value zeros = full(*x.graph, spliced(x.shape(), axis, Shape{count_ + 1}), 0, DType::kF32);
  return slice(updateAlong(zeros, axis, blockOfPlace_, abs(wide(x)), FOOTHILL_REDUCE_MAX_OR_NAN), axis, 0, count_);
}

Value AxisBlocks::spread(Value scales) const {
  if (blockOfPlace_) return selectAlong(scales, scales.rank() + axis_, minimum(blockOfPlace_, count_ - 1));
  const Value apart = unsqueeze(scales, axis_);
  return joined(broadcastTo(apart, spliced(apart.shape(), apart.rank() + axis_, Shape{size_})), axis_);
}

Value AxisBlocks::combined(Value x, Value scales, FoothillOp op, DType result) const {
  const auto apply = [&](Value a, Value b) { return cast(pointwise(op, {cast(a, DType::kF32), wide(b)}), result); };
  if (blockOfPlace_) return where(withUnitAxes(blockOfPlace_ < count_, -axis_ - 1), apply(x, spread(scales)), 0);
  const auto along = [&](Value a, Value b, int axis) {
    return joined(apply(split(a, axis), unsqueeze(b, axis)), axis);
  };
  // Weights often lie transposed, and are best read in their own order.
  if (axis_ < -2 || scales.rank() < 2 || !runsDownColumns(x)) return along(x, scales, axis_);
  return transpose(along(transpose(x), transpose(scales), -3 - axis_));
}

Value AxisBlocks::divided(Value x, Value scales) const { return combined(x, scales, FOOTHILL_OP_DIV, DType::kF32); }

Value AxisBlocks::multiplied(Value x, Value scales, DType result) const {
  return combined(x, scales, FOOTHILL_OP_MUL, result);
}

Value powerBelow(Value peaks, DType codes) {
  const Value scales = peaks / std::ldexp(1.0, std::ilogb(largestCode(codes)));
  return bitcast(bitcast(scales, DType::kI32) & kF32ExponentMask, DType::kF32);
}

Value powerAbove(Value scales) {
  const Value bits = minimum(bitcast(scales, DType::kI32) & INT32_MAX, kF32ExponentMask);
  return bitcast((bits + kF32FractionMask) & kF32ExponentMask, DType::kF32);
}

Value exponentsOf(Value powers) { return cast(bitcast(powers, DType::kI32) >> kF32FractionBits, DType::kI8); }

Value powersOf(Value exponents) {
  const Value powers = bitcast((cast(exponents, DType::kI32) & 0xFF) << kF32FractionBits, DType::kF32);
  return where(isInfinite(powers), std::numeric_limits<double>::quiet_NaN(), maximum(powers, kLeastOfE8M0));
}

Value pairedAlong(Value scales, int axis) {
  axis = fromEnd(axis, scales.rank());
  const int64_t count = scales.extent(axis);
  return moveAxis(splitAxis(padAlong(scales, axis, 0, count % 2), axis, Shape{blockCount(count, 2), 2}), axis + 1, -1);
}

}  // namespace foothill
