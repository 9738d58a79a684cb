#include "ir/overlap.h"

#include <cstdlib>

namespace foothill {
namespace {

uint64_t strideBytes(const FoothillValue& value, int axis) {
  return static_cast<uint64_t>(std::abs(value.strides[axis])) * static_cast<uint64_t>(sizeOf(dtypeOf(value)));
}

// How many bytes the view covers once every multiple of `period` is taken out of its addresses.
uint64_t widthWithin(uint64_t period, const FoothillValue& value) {
  auto width = static_cast<uint64_t>(sizeOf(dtypeOf(value)));
  for (int axis = 0; axis < value.rank; ++axis) {
    width += strideBytes(value, axis) % period * static_cast<uint64_t>(value.shape[axis] - 1);
  }
  return width;
}

// Whether, in every period that a stride of `a` sets, the two keep to separate parts.
bool takeTurns(const FoothillValue& a, FoothillAddress aBegin, const FoothillValue& b, FoothillAddress bBegin) {
  for (int axis = 0; axis < a.rank; ++axis) {
    const uint64_t period = strideBytes(a, axis);
    if (period == 0) continue;
    const uint64_t gap = (bBegin % period + period - aBegin % period) % period;
    if (widthWithin(period, a) <= gap && widthWithin(period, b) <= period - gap) return true;
  }
  return false;
}

}  // namespace

ByteSpan spanOf(const Placed& view) {
  const FoothillValue& value = view.value;
  const auto elementBytes = static_cast<uint64_t>(sizeOf(dtypeOf(value)));
  ByteSpan span{view.address, view.address + elementBytes};
  for (int axis = 0; axis < value.rank; ++axis) {
    if (value.shape[axis] == 0) return {view.address, view.address};
    const int64_t reach = value.strides[axis] * (value.shape[axis] - 1);
    (reach < 0 ? span.begin : span.end) += static_cast<uint64_t>(reach) * elementBytes;
  }
  return span;
}

bool mayOverlap(const Placed& a, const Placed& b) {
  const ByteSpan aSpan = spanOf(a);
  const ByteSpan bSpan = spanOf(b);
  if (aSpan.end <= bSpan.begin || bSpan.end <= aSpan.begin) return false;
  if (aSpan.begin == aSpan.end || bSpan.begin == bSpan.end) return false;
  return !takeTurns(a.value, aSpan.begin, b.value, bSpan.begin) &&
         !takeTurns(b.value, bSpan.begin, a.value, aSpan.begin);
}

bool coincide(const Placed& input, const Placed& output) {
  const int added = output.value.rank - input.value.rank;
  if (input.address != output.address || added < 0) return false;
  if (sizeOf(dtypeOf(input.value)) != sizeOf(dtypeOf(output.value))) return false;
  for (int axis = 0; axis < output.value.rank; ++axis) {
    const int64_t extent = axis < added ? 1 : input.value.shape[axis - added];
    const int64_t stride = axis < added ? 0 : input.value.strides[axis - added];
    if (extent != output.value.shape[axis] || stride != output.value.strides[axis]) return false;
  }
  return true;
}

bool mayOverlapItself(const FoothillValue& value) {
  // No two positions meet if each axis steps past all that the axes with smaller strides can reach.
  for (int axis = 0; axis < value.rank; ++axis) {
    if (value.shape[axis] <= 1) continue;
    const int64_t stride = std::abs(value.strides[axis]);
    int64_t innerReach = 0;
    for (int other = 0; other < value.rank; ++other) {
      const int64_t otherStride = std::abs(value.strides[other]);
      if (other != axis && otherStride <= stride) innerReach += otherStride * (value.shape[other] - 1);
    }
    if (stride <= innerReach) return !isEmpty(shapeOf(value));
  }
  return false;
}

}  // namespace foothill
