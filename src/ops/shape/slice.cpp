#include <algorithm>

#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr Rules kSlicing{kExact,
                         {rule::dtypes("self", {.any = kMovable, .chips = kCommonReals}), rule::sameDType("self out"),
                          rule::ranks("self", 1, kMaxRank), rule::range("step steps", 1)}};
constexpr Rules kSplitting{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .ascend910B = kCore, .ascend950 = kNumbers}), rule::sameDType("self out"),
     rule::ranks("self", 1, kMaxRank), rule::range("splitSize", 0)}};

// x[start:end:step] along `axis`, by Python's rules.
Value clampedSlice(Value x, int axis, int64_t start, int64_t end, int64_t step) {
  const int64_t extent = x.extent(axis);
  const int64_t shift = step < 0 ? -1 : 0;
  const auto clamped = [&](int64_t bound) {
    return std::clamp(bound < 0 ? bound + extent : bound, shift, extent + shift);
  };
  const int64_t distance = clamped(end) - clamped(start);
  if (step > 0 ? distance <= 0 : distance >= 0) return slice(x, axis, 0, 0);
  const int64_t count = (distance + (step > 0 ? -1 : 1)) / step + 1;
  return slice(x, axis, clamped(start), count, count == 1 ? 1 : step);
}

// With no `axes`, the bounds are for the leading ones.
Value slicedOnAxes(Value x, Input operand, IntArray starts, IntArray ends, IntArray steps, IntArray axes) {
  require::sameSize(ends, starts);
  require::sameSize(steps, starts);
  if (axes.empty()) {
    require::rankIn(operand, starts.count());
  } else {
    require::sameSize(axes, starts);
    require::axesOf(operand, axes);
  }
  for (int entry = 0; entry < starts.count(); ++entry) {
    const int axis = axes.empty() ? entry : require::axisOf(operand, axes.name(), axes[entry]);
    x = clampedSlice(x, axis, starts[entry], ends[entry], steps[entry]);
  }
  return x;
}

// `sizeOfPart` is given the part's number and how much of the axis is left.
void storeParts(Graph& g, Input self, int axis, OutputList out, const auto& sizeOfPart) {
  const Value whole = elementsOf(g, self);
  int64_t start = 0;
  for (int part = 0; part < out.count(); ++part) {
    const int64_t size = sizeOfPart(part, whole.extent(axis) - start);
    storeElements(g, slice(whole, axis, size == 0 ? 0 : start, size), out[part]);
    start += size;
  }
}

int splitAxisOf(Input self, int64_t dim) {
  self.checkAddressable();
  return require::axisOf(self, "dim", dim);
}

}  // namespace

extern constexpr Rules aclnnSliceRules = kSlicing;
void aclnnSlice(Graph& g, Input self, int64_t dim, int64_t start, int64_t end, int64_t step, Output out) {
  const Value x = elementsOf(g, self);
  storeElements(g, clampedSlice(x, require::axisOf(self, "dim", dim), start, end, step), out);
}

extern constexpr Rules aclnnSliceV2Rules = kSlicing;
void aclnnSliceV2(Graph& g, Input self, IntArray starts, IntArray ends, IntArray axes, IntArray steps, Output out) {
  const Value x = elementsOf(g, self);
  require::sameSize(axes, starts);
  storeElements(g, slicedOnAxes(x, self, starts, ends, steps, axes), out);
}

extern constexpr Rules aclnnStridedSliceAssignV2Rules{
    kExact,
    {rule::dtypes("varRef", {.any = kMovable, .chips = kFloats | kIndices | DTypeSet{DType::kI8}}),
     rule::sameDType("varRef inputValue"), rule::ranks("varRef", 1, kMaxRank), rule::range("strides", 1)}};
void aclnnStridedSliceAssignV2(Graph& g, Output varRef, Input inputValue, IntArray begin, IntArray end,
                               IntArray strides, OptionalIntArray axesOptional) {
  const Value values = elementsOf(g, inputValue);
  const Value part = slicedOnAxes(elementsTarget(g, varRef), varRef, begin, end, strides, axesOptional);
  for (int entry = 0; entry < strides.count() && g.chip() != Chip::kAny; ++entry) {
    const int axis = axesOptional.empty() ? entry : require::axisOf(varRef, "axes", axesOptional[entry]);
    if (axis == varRef.rank() - 1) require::within("the stride of the last axis", strides[entry], 1, 1);
  }
  require::shapeIs(inputValue, part.shape());
  g.store(values, part);
}

extern constexpr Rules aclnnStridedSliceRules{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .chips = kMovable - DTypeSet{DType::kF64, DType::kC128, DType::kE8M0}}),
     rule::sameDType("self out"), rule::length("begin", 0, 2 * kMaxRank + 1)}};
// Bit i of each mask is about entry i of the arrays, as in TensorFlow.
void aclnnStridedSlice(Graph& g, Input self, IntArray begin, IntArray end, IntArray strides, int64_t beginMask,
                       int64_t endMask, int64_t ellipsisMask, int64_t newAxisMask, int64_t shrinkAxisMask, Output out) {
  Value x = elementsOf(g, self);
  require::sameSize(end, begin);
  require::sameSize(strides, begin);
  if (ellipsisMask < 0 || (ellipsisMask & (ellipsisMask - 1)) != 0) {
    refuse("ellipsisMask is {}, but must have at most one bit set", ellipsisMask);
  }
  const auto has = [](int64_t mask, int entry) { return (mask >> entry & 1) != 0; };
  int named = 0;
  for (int entry = 0; entry < begin.count(); ++entry) named += has(ellipsisMask | newAxisMask, entry) ? 0 : 1;
  require::rankIn(self, named);

  Shape shape;
  int axis = 0;
  const auto keep = [&](int count) {
    for (; count > 0; --count) shape.push(x.extent(axis++));
  };
  for (int entry = 0; entry < begin.count(); ++entry) {
    const int64_t step = strides[entry];
    if (step == 0) refuse("strides is {}, but must not hold 0", strides.dims());
    if (has(ellipsisMask, entry)) {
      keep(self.rank() - named);
    } else if (has(newAxisMask, entry)) {
      shape.push(1);
    } else if (has(shrinkAxisMask, entry)) {
      const int64_t place = has(beginMask, entry) ? 0 : begin[entry];
      require::within("the stride of an axis in shrinkAxisMask", step, 1);
      require::within("the begin of an axis in shrinkAxisMask", place, -x.extent(axis), x.extent(axis) - 1);
      x = slice(x, axis, place < 0 ? place + x.extent(axis) : place, 1);
      ++axis;
    } else {
      const int64_t farthest = step > 0 ? INT64_MAX : INT64_MIN;
      x = clampedSlice(x, axis, has(beginMask, entry) ? ~farthest : begin[entry],
                       has(endMask, entry) ? farthest : end[entry], step);
      keep(1);
    }
  }
  keep(self.rank() - axis);
  storeElements(g, reshape(x, shape), out);
}

extern constexpr Rules aclnnSplitTensorRules = kSplitting;
void aclnnSplitTensor(Graph& g, Input self, uint64_t splitSections, int64_t dim, OutputList out) {
  const int axis = splitAxisOf(self, dim);
  const int64_t extent = self.shape()[axis];
  const auto size = static_cast<int64_t>(std::min<uint64_t>(splitSections, INT64_MAX));
  if (extent > 0) require::within("splitSections", size, 1);
  const int64_t parts = extent == 0 ? 1 : (extent - 1) / size + 1;
  if (out.count() != parts) refuse("out has {} members, but self splits into {}", out.count(), parts);
  storeParts(g, self, axis, out, [&](int, int64_t left) { return std::min(size, left); });
}

extern constexpr Rules aclnnSplitWithSizeRules = kSplitting;
void aclnnSplitWithSize(Graph& g, Input self, IntArray splitSize, int64_t dim, OutputList out) {
  const int axis = splitAxisOf(self, dim);
  require::sameSize(out, splitSize);
  int64_t total = 0;
  for (const int64_t size : splitSize) {
    total = extentSum("splitSize", total, size);
  }
  if (total != self.shape()[axis]) {
    refuse("splitSize adds up to {}, but self has shape {} and is split on axis {}", total, self.shape(), axis);
  }
  storeParts(g, self, axis, out, [&](int part, int64_t) { return splitSize[part]; });
}

}  // namespace foothill::ops
