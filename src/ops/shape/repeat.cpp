#include <algorithm>

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kInterleaveOn910B = kCoreReals - DTypeSet{DType::kF64};
constexpr Rules kInterleaving{
    kExact,
    {rule::dtypes("self",
                  {.any = kMovable, .ascend910B = kInterleaveOn910B, .ascend950 = kInterleaveOn910B | kLargeUnsigned}),
     rule::sameDType("self out")}};
constexpr Rules kRepeatsInTensor{kExact, {rule::dtypes("repeats", kIndices), rule::ranks("repeats", 0, 1)}};

// x with `axis` that many times as long, because each block of the axes from `firstRepeated` on comes `times` times.
Value repeatedBlocks(Value x, int axis, int firstRepeated, int64_t times) {
  if (times == 1) return x;
  const Shape shape = withExtent(x.shape(), axis, extentProduct("repeats", x.extent(axis), times));
  if (isEmpty(shape)) return full(*x.graph, shape, 0, x.dtype());
  const int64_t blocks = elementCount(x.shape().part(0, firstRepeated));
  const int64_t size = x.count() / blocks;
  return reshape(broadcastTo(reshape(x, Shape{blocks, 1, size}), Shape{blocks, times, size}), shape);
}

// One copy of a view that has an axis for each repetition. Absent if its rows would be short, or its axes too many.
Value repeatedAtOnce(Value x, IntArray repeats) {
  constexpr int64_t kLongRow = 32;
  const auto repeated = std::ranges::count_if(repeats, [](int64_t times) { return times != 1; });
  if (repeated < 2 || x.rank() + repeated > kMaxRank || x.count() == 0 || x.extent(-1) < kLongRow) return {};
  Shape shape(x.shape());
  for (int axis = x.rank() - 1; axis >= 0; --axis) {
    if (repeats[axis] == 1) continue;
    if (repeats[axis] < 1) return {};
    shape[axis] = extentProduct("repeats", shape[axis], repeats[axis]);
    x = unsqueeze(x, axis);
    x = broadcastTo(x, withExtent(x.shape(), axis, repeats[axis]));
  }
  return reshape(x, shape);
}

void interleave(Graph& g, Value x, int axis, int64_t repeats, int64_t outputSize, Output out) {
  const int64_t extent = extentProduct("repeats", x.extent(axis), repeats);
  if (outputSize != extent && x.count() > 0) refuse("outputSize is {}, but the repeats come to {}", outputSize, extent);
  storeElements(g, repeatedBlocks(x, axis, axis + 1, repeats), out);
}

// For each of `total` places, which of `count` slices goes there. Repeats that do not add up to `total` are a fault.
Value sourcesOfRepeats(Graph& g, Input repeats, int64_t count, int64_t total) {
  if (repeats.count() != 1) require::countIs(repeats, count);
  require::within("outputSize", total, 0, count == 0 ? 0 : INT64_MAX - 1);

  const Value each = checkedIndex(broadcastTo(g.load(repeats), Shape{count}), total + 1);
  const Value endings =
      sumInto(total + 1, 0, scan(FOOTHILL_REDUCTION_SUM, each, 0), full(g, Shape{count}, 1, DType::kI64));
  return checkedIndex(scan(FOOTHILL_REDUCTION_SUM, slice(endings, 0, 0, total), 0), count);
}

void interleave(Graph& g, Value x, int axis, Input repeats, int64_t outputSize, Output out) {
  storeElements(g, selectAlong(x, axis, sourcesOfRepeats(g, repeats, x.extent(axis), outputSize)), out);
}

}  // namespace

extern constexpr Rules aclnnExpandRules{
    kExact, {rule::dtypes("self", {.any = kMovable, .chips = kCommonReals}), rule::sameDType("self out")}};
void aclnnExpand(Graph& g, Input self, IntArray size, Output out) {
  const Value x = elementsOf(g, self);
  Shape shape(size.dims());
  const int added = shape.size() - self.rank();
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == -1 && added >= 0 && axis >= added) shape[axis] = x.extent(axis - added);
    require::within("an entry of size", shape[axis], 0);
  }
  require::broadcastable(self, shape);
  require::shapeIs(out, shape);
  g.store(x, elementsTarget(g, out));
}

extern constexpr Rules aclnnRepeatRules{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .ascend910B = kNumbers, .ascend950 = kNumbers | kFloat8}),
     rule::sameDType("self out"), rule::range("repeats", 0)}};
void aclnnRepeat(Graph& g, Input self, IntArray repeats, Output out) {
  Value x = elementsOf(g, self);
  require::within("the length of repeats", repeats.count(), self.rank(), kMaxRank);
  if (g.chip() == Chip::k910B && !repeats.empty()) {
    const auto repeated = std::count_if(repeats.begin() + 1, repeats.end(), [](int64_t times) { return times > 1; });
    require::within("the number of repeated axes after the first", repeated, 0, 3);
  }
  while (x.rank() < repeats.count()) x = unsqueeze(x, 0);
  if (const Value all = repeatedAtOnce(x, repeats)) return storeElements(g, all, out);
  // From the last axis on, each copy has longer rows and is at least twice the one before.
  for (int axis = x.rank() - 1; axis >= 0; --axis) {
    x = repeatedBlocks(x, axis, axis, repeats[axis]);
  }
  storeElements(g, x, out);
}

extern constexpr Rules aclnnRepeatInterleaveRules{kExact, {rule::like(kInterleaving), rule::like(kRepeatsInTensor)}};
void aclnnRepeatInterleave(Graph& g, Input self, Input repeats, int64_t outputSize, Output out) {
  interleave(g, flatten(elementsOf(g, self)), 0, repeats, outputSize, out);
}

extern constexpr Rules aclnnRepeatInterleaveIntRules{kExact, {rule::like(kInterleaving), rule::range("repeats", 0)}};
void aclnnRepeatInterleaveInt(Graph& g, Input self, int64_t repeats, int64_t outputSize, Output out) {
  interleave(g, flatten(elementsOf(g, self)), 0, repeats, outputSize, out);
}

extern constexpr Rules aclnnRepeatInterleaveWithDimRules{kExact,
                                                         {rule::like(kInterleaving), rule::like(kRepeatsInTensor)}};
void aclnnRepeatInterleaveWithDim(Graph& g, Input self, Input repeats, int64_t dim, int64_t outputSize, Output out) {
  const Value x = atLeastRank1(elementsOf(g, self));
  interleave(g, x, require::axisOf(self, "dim", dim), repeats, outputSize, out);
}

extern constexpr Rules aclnnRepeatInterleaveIntWithDimRules{kExact,
                                                            {rule::like(kInterleaving), rule::range("repeats", 0)}};
void aclnnRepeatInterleaveIntWithDim(Graph& g, Input self, int64_t repeats, int64_t dim, int64_t outputSize,
                                     Output out) {
  const Value x = atLeastRank1(elementsOf(g, self));
  interleave(g, x, require::axisOf(self, "dim", dim), repeats, outputSize, out);
}

extern constexpr Rules aclnnRepeatInterleaveTensorRules{
    kExact, {rule::dtypes("repeats", kIndices), rule::sameDType("repeats out"), rule::rank("repeats", 1)}};
void aclnnRepeatInterleaveTensor(Graph& g, Input repeats, int64_t outputSize, Output out) {
  storeElements(g, sourcesOfRepeats(g, repeats, repeats.count(), outputSize), out);
}

extern constexpr Rules aclnnRepeatInterleaveGradRules{
    kExact,
    {rule::dtypes("yGrad", {.any = kFloats | kComplex, .chips = kSingleOrHalf}), rule::sameDType("yGrad out"),
     rule::like(kRepeatsInTensor)}};
void aclnnRepeatInterleaveGrad(Graph& g, Input yGrad, Input repeats, int64_t axis, Output out) {
  const Value grad = atLeastRank1(elementsOf(g, yGrad));
  const int along = require::axisOf(yGrad, "axis", axis);
  const int64_t sliceSize = elementCount(withExtent(grad.shape(), along, 1));
  const Value target = g.target(out);
  // A single repeat leaves the number of slices to out, which may have any shape.
  const int64_t count = repeats.count() == 1 && sliceSize > 0 ? out.count() / sliceSize : repeats.count();
  require::countIs(out, extentProduct("repeats", count, sliceSize));
  const Value sources = sourcesOfRepeats(g, repeats, count, grad.extent(along));
  g.store(reshape(sumInto(count, along, sources, grad), out.shape()), target);
}

}  // namespace foothill::ops
