#include "ir/overlap.h"
#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kRollOn910B = (kCoreReals - DTypeSet{DType::kF64}) | DTypeSet{DType::kU32};

// How many of the last elements come first.
int64_t movedBy(int64_t shift, int64_t extent) {
  return extent == 0 ? 0 : (shift % extent + (shift % extent < 0 ? extent : 0));
}

Value rolled(Value x, int axis, int64_t shift) {
  const int64_t extent = x.extent(axis), moved = movedBy(shift, extent);
  return moved == 0 ? x : concat({slice(x, axis, extent - moved, moved), slice(x, axis, 0, extent - moved)}, axis);
}

// In one pass, a block at a time.
void storeRolled(Value x, const Shape& moved, int axis, Value target) {
  if (axis == x.rank()) return x.graph->store(x, target);
  if (moved[axis] == 0) return storeRolled(x, moved, axis + 1, target);
  const int64_t kept = x.extent(axis) - moved[axis];
  storeRolled(slice(x, axis, 0, kept), moved, axis + 1, slice(target, axis, moved[axis], kept));
  storeRolled(slice(x, axis, kept, moved[axis]), moved, axis + 1, slice(target, axis, 0, moved[axis]));
}

}  // namespace

extern constexpr Rules aclnnPermuteRules{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .ascend910B = kNumbers, .ascend950 = kNumbers | kFloat8}),
     rule::sameDType("self out")}};
void aclnnPermute(Graph& g, Input self, IntArray dims, Output out) {
  const Value x = elementsOf(g, self);
  require::lengthIs(dims, self.rank());
  require::axesOf(self, dims);
  Shape order;
  for (const int64_t dim : dims) order.push(require::axisOf(self, "dims", dim));
  storeElements(g, permute(x, order), out);
}

extern constexpr Rules aclnnFlipRules{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .ascend910B = kCore, .ascend950 = kNumbers}), rule::sameDType("self out")}};
void aclnnFlip(Graph& g, Input self, IntArray dims, Output out) {
  Value x = elementsOf(g, self);
  const Axes axes = dims.empty() ? Axes{} : require::axesOf(self, dims);
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axes.contains(axis)) x = flip(x, axis);
  }
  storeElements(g, x, out);
}

extern constexpr Rules aclnnRollRules{
    kExact,
    {rule::dtypes("x", {.any = kMovable, .ascend910B = kRollOn910B, .ascend950 = kRollOn910B | DTypeSet{DType::kC64}}),
     rule::sameDType("x out")}};
void aclnnRoll(Graph& g, Input x, IntArray shifts, OptionalIntArray dims, Output out) {
  Value result = elementsOf(g, x);
  require::lengthIs(shifts, dims.empty() ? 1 : dims.count());
  if (dims.empty()) return storeElements(g, reshape(rolled(flatten(result), 0, shifts[0]), x.shape()), out);

  require::rankIn(x, 1);
  require::sameShape(out, x);
  Shape moved = noMargins(x.rank());
  for (int entry = 0; entry < dims.count(); ++entry) {
    const int axis = require::axisOf(x, "dims", dims[entry]);
    const int64_t extent = x.shape()[axis];
    moved[axis] = movedBy(moved[axis] - (extent - movedBy(shifts[entry], extent)), extent);
  }
  constexpr int kMostAxesAtOnce = 3;
  const Value target = elementsTarget(g, out);
  if (dims.count() <= kMostAxesAtOnce && !mayOverlapItself(target.data())) return storeRolled(result, moved, 0, target);
  for (int axis = 0; axis < x.rank(); ++axis) result = rolled(result, axis, moved[axis]);
  storeElements(g, result, out);
}

extern constexpr Rules aclnnFlattenRules{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .chips = kReals - DTypeSet{DType::kF64}}), rule::sameDType("self out")}};
void aclnnFlatten(Graph& g, Input self, int64_t axis, Output out) {
  const Value x = elementsOf(g, self);
  const int split = require::axisOf(self, "axis", axis);
  const Dims shape = self.shape();
  storeElements(g, reshape(x, Shape{elementCount(shape.part(0, split)), elementCount(shape.part(split, x.rank()))}),
                out);
}

extern constexpr Rules aclnnChannelShuffleRules{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .chips = kCore}), rule::sameDType("self out"),
     rule::ranks("self", 3, kMaxRank - 1), rule::range("groups", 1)}};
void aclnnChannelShuffle(Graph& g, Input self, int64_t groups, Output out) {
  const Value x = elementsOf(g, self);
  if (x.extent(1) % groups != 0) refuse("groups is {}, but must divide the {} channels of self", groups, x.extent(1));
  storeElements(g, reshape(transpose(splitAxis(x, 1, Shape{groups, x.extent(1) / groups}), 1, 2), self.shape()), out);
}

}  // namespace foothill::ops
