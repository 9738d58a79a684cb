#include "ops/index/selection.h"

// Operators whose indices are whole coordinates, along their last axis.
namespace foothill::ops {
namespace {

constexpr auto kGatherNdTypes = dtypesOf(kMovable, kCommonReals, kReals);
constexpr auto kScatterNdTypes = dtypesOf(kMovable, kSingleOrHalf | DTypeSet{DType::kBool});
constexpr auto kNdUpdateTypes = dtypesOf(kMovable, kCoreReals - DTypeSet{DType::kF64, DType::kU8},
                                         (kCommonReals - DTypeSet{DType::kI32}) | kFloat8);
constexpr auto kTfScatterAddTypes = dtypesOf(kCore, kSingleOrHalf | DTypeSet{DType::kI32, DType::kI8, DType::kU8});

Selection atCoordinates(Graph& g, Input self, Input indices, NegativeIndices negatives) {
  require::dtypeIn(kIndices, indices);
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

void replaceAtCoordinates(Graph& g, const PerChip<DTypeSet>& dtypes, Input self, Input indices, Input updates,
                          Output out) {
  const Value x = elementsOf(g, dtypes, self, updates);
  require::sameDType(out, self);
  require::sameShape(out, self);
  writeSelection(g, atCoordinates(g, self, indices, NegativeIndices::kFault), x, updates, FOOTHILL_REDUCE_REPLACE, out);
}

}  // namespace

void aclnnGatherNd(Graph& g, Input self, Input indices, bool negativeIndexSupport, Output out) {
  const Value x = elementsOf(g, kGatherNdTypes, self, out);
  const NegativeIndices negatives = negativeIndexSupport ? NegativeIndices::kWrap : NegativeIndices::kFault;
  storeElements(g, atCoordinates(g, self, indices, negatives).read(x), out);
}

void aclnnScatterNd(Graph& g, Input data, Input indices, Input updates, Output out) {
  replaceAtCoordinates(g, kScatterNdTypes, data, indices, updates, out);
}

void aclnnScatterNdUpdate(Graph& g, Output varRef, Input indices, Input updates) {
  replaceAtCoordinates(g, kNdUpdateTypes, varRef, indices, updates, varRef);
}

// The shape of updates tells whether the indices are places on the first axis, or coordinates.
void aclnnTfScatterAdd(Graph& g, Output varRef, Input indices, Input updates) {
  const Value x = elementsOf(g, kTfScatterAddTypes, varRef, updates);
  require::rankIn(varRef, 1);
  require::dtypeIn(kIndices, indices);
  const bool byRows = updates.rank() == indices.rank() + varRef.rank() - 1;
  const Selection selection = byRows ? Selection(x.shape(), {{0, g.strided(indices)}}, NegativeIndices::kFault)
                                     : atCoordinates(g, varRef, indices, NegativeIndices::kFault);
  writeSelection(g, selection, x, updates, FOOTHILL_REDUCE_ADD, varRef);
}

}  // namespace foothill::ops
