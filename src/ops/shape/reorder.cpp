#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr auto kPermuteTypes = dtypesOf(kMovable, kNumbers, kNumbers | kFloat8);
constexpr auto kFlipTypes = dtypesOf(kMovable, kCore, kNumbers);
constexpr DTypeSet kRollOn910B = (kCoreReals - DTypeSet{DType::kF64}) | DTypeSet{DType::kU32};
constexpr auto kRollTypes = dtypesOf(kMovable, kRollOn910B, kRollOn910B | DTypeSet{DType::kC64});
constexpr auto kFlattenTypes = dtypesOf(kMovable, kReals - DTypeSet{DType::kF64});
constexpr auto kShuffleTypes = dtypesOf(kMovable, kCore);

Value rolled(Value x, int axis, int64_t shift) {
  const int64_t extent = x.extent(axis);
  if (extent == 0 || shift % extent == 0) return x;
  const int64_t moved = shift % extent + (shift < 0 ? extent : 0);
  return concat({slice(x, axis, extent - moved, moved), slice(x, axis, 0, extent - moved)}, axis);
}

}  // namespace

void aclnnPermute(Graph& g, Input self, IntArray dims, Output out) {
  const Value x = elementsOf(g, kPermuteTypes, self, out);
  require::lengthIs(dims, self.rank());
  require::axesOf(self, dims);
  Shape order;
  for (const int64_t dim : dims) order.push(require::axisOf(self, "dims", dim));
  storeElements(g, permute(x, order), out);
}

void aclnnFlip(Graph& g, Input self, IntArray dims, Output out) {
  Value x = elementsOf(g, kFlipTypes, self, out);
  const Axes axes = dims.empty() ? Axes{} : require::axesOf(self, dims);
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axes.contains(axis)) x = flip(x, axis);
  }
  storeElements(g, x, out);
}

void aclnnRoll(Graph& g, Input x, IntArray shifts, OptionalIntArray dims, Output out) {
  Value result = elementsOf(g, kRollTypes, x, out);
  require::lengthIs(shifts, dims.empty() ? 1 : dims.count());
  if (dims.empty()) return storeElements(g, reshape(rolled(flatten(result), 0, shifts[0]), x.shape()), out);

  require::rankIn(x, 1);
  for (int entry = 0; entry < dims.count(); ++entry) {
    result = rolled(result, require::axisOf(x, "dims", dims[entry]), shifts[entry]);
  }
  storeElements(g, result, out);
}

void aclnnFlatten(Graph& g, Input self, int64_t axis, Output out) {
  const Value x = elementsOf(g, kFlattenTypes, self, out);
  const int split = require::axisOf(self, "axis", axis);
  const Dims shape = self.shape();
  storeElements(g, reshape(x, Shape{elementCount(shape.part(0, split)), elementCount(shape.part(split, x.rank()))}),
                out);
}

void aclnnChannelShuffle(Graph& g, Input self, int64_t groups, Output out) {
  const Value x = elementsOf(g, kShuffleTypes, self, out);
  require::rankIn(self, 3, kMaxRank - 1);
  require::within("groups", groups, 1);
  if (x.extent(1) % groups != 0) refuse("groups is {}, but must divide the {} channels of self", groups, x.extent(1));
  storeElements(g, reshape(transpose(splitAxis(x, 1, Shape{groups, x.extent(1) / groups}), 1, 2), self.shape()), out);
}

}  // namespace foothill::ops
