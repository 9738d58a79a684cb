#include "ops/index/selection.h"

// Operators whose indices are whole coordinates, along their last axis.
namespace foothill::ops {
namespace {

constexpr Rules kAtCoordinates{kExact,
                               {rule::dtypes("indices", kIndices), rule::sameDType("self data varRef updates out")}};

Selection atCoordinates(Graph& g, Input self, Input indices, NegativeIndices negatives) {
  require::rankIn(indices, 1);
  const Value coordinates = g.strided(indices);
  require::within("the last extent of indices", coordinates.extent(-1), 1, self.rank());
  std::vector<Selection::Index> each;
  each.reserve(coordinates.extent(-1));
  for (int axis = 0; axis < coordinates.extent(-1); ++axis) each.push_back({axis, pick(coordinates, -1, axis)});
  return {self.shape(), std::move(each), negatives};
}

void writeSelection(Graph& g, const Selection& selection, Value self, Input updates, FoothillReduce reduce,
                    Output out) {
  require::shapeIs(updates, selection.shape());
  selection.write(self, elementsOf(g, updates), reduce, elementsTarget(g, out));
}

void replaceAtCoordinates(Graph& g, Input self, Input indices, Input updates, Output out) {
  const Value x = elementsOf(g, self);
  require::sameShape(out, self);
  writeSelection(g, atCoordinates(g, self, indices, NegativeIndices::kFault), x, updates, FOOTHILL_REDUCE_REPLACE, out);
}

}  // namespace

extern constexpr Rules aclnnGatherNdRules{
    kExact,
    {rule::dtypes("self", {.any = kMovable, .ascend910B = kCommonReals, .ascend950 = kReals}),
     rule::like(kAtCoordinates)}};
void aclnnGatherNd(Graph& g, Input self, Input indices, bool negativeIndexSupport, Output out) {
  const Value x = elementsOf(g, self);
  const NegativeIndices negatives = negativeIndexSupport ? NegativeIndices::kWrap : NegativeIndices::kFault;
  storeElements(g, atCoordinates(g, self, indices, negatives).read(x), out);
}

extern constexpr Rules aclnnScatterNdRules{
    kExact,
    {rule::dtypes("data", {.any = kMovable, .chips = kSingleOrHalf | DTypeSet{DType::kBool}}),
     rule::like(kAtCoordinates)}};
void aclnnScatterNd(Graph& g, Input data, Input indices, Input updates, Output out) {
  replaceAtCoordinates(g, data, indices, updates, out);
}

extern constexpr Rules aclnnScatterNdUpdateRules{
    kExact,
    {rule::dtypes("varRef", {.any = kMovable,
                             .ascend910B = kCoreReals - DTypeSet{DType::kF64, DType::kU8},
                             .ascend950 = (kCommonReals - DTypeSet{DType::kI32}) | kFloat8}),
     rule::like(kAtCoordinates), rule::ranks("indices", 2, kMaxRank).on(k910B)}};
void aclnnScatterNdUpdate(Graph& g, Output varRef, Input indices, Input updates) {
  replaceAtCoordinates(g, varRef, indices, updates, varRef);
}

extern constexpr Rules aclnnTfScatterAddRules{
    kExact,
    {rule::dtypes("varRef", {.any = kCore, .chips = kSingleOrHalf | DTypeSet{DType::kI32, DType::kI8, DType::kU8}}),
     rule::like(kAtCoordinates), rule::ranks("varRef", 1, kMaxRank)}};
// The shape of updates tells whether the indices are places on the first axis, or coordinates.
void aclnnTfScatterAdd(Graph& g, Output varRef, Input indices, Input updates) {
  const Value x = elementsOf(g, varRef);
  const bool byRows = updates.rank() == indices.rank() + varRef.rank() - 1;
  const Selection selection = byRows ? Selection(x.shape(), {{0, g.strided(indices)}}, NegativeIndices::kFault)
                                     : atCoordinates(g, varRef, indices, NegativeIndices::kFault);
  writeSelection(g, selection, x, updates, FOOTHILL_REDUCE_ADD, varRef);
}

}  // namespace foothill::ops
