#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kRollOn910B = (kCoreReals - DTypeSet{DType::kF64}) | DTypeSet{DType::kU32};

Value rolled(Value x, int axis, int64_t shift) {
  const int64_t extent = x.extent(axis);
  if (extent == 0 || shift % extent == 0) return x;
  const int64_t moved = shift % extent + (shift < 0 ? extent : 0);
  return concat({slice(x, axis, extent - moved, moved), slice(x, axis, 0, extent - moved)}, axis);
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
  for (int entry = 0; entry < dims.count(); ++entry) {
    result = rolled(result, require::axisOf(x, "dims", dims[entry]), shifts[entry]);
  }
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
