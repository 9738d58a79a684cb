#include "math/indexed.h"
#include "ops/common/elements.h"

namespace foothill::ops {

extern constexpr Rules aclnnCoalesceSparseRules{
    kAccumulated,
    {rule::dtypes("uniqueLen uniqueIndices indices", kIndices), rule::sameDType("indices newIndicesOut"),
     rule::dtypes("values", {.any = kCore, .chips = {DType::kI32, DType::kF16, DType::kF32}}),
     rule::sameDType("values newValuesOut"), rule::rank("uniqueLen uniqueIndices", 1), rule::rank("indices", 2),
     rule::ranks("values", 1, kMaxRank)}};
void aclnnCoalesceSparse(Graph& g, Input uniqueLen, Input uniqueIndices, Input indices, Input values,
                         Output newIndicesOut, Output newValuesOut) {
  for (const Operand* each : {&indices, &values}) {
    require::shapeIs(*each, withExtent(each->shape(), 0, uniqueIndices.count()));
  }
  require::shapeIs(newIndicesOut, withExtent(indices.shape(), 0, uniqueLen.count()));
  require::shapeIs(newValuesOut, withExtent(values.shape(), 0, uniqueLen.count()));
  const Value rows = checkedIndex(g.load(uniqueIndices), uniqueLen.count());
  const Value zeros = full(g, newIndicesOut.shape(), 0, indices.dtype());
  g.store(updateAlong(zeros, 0, rows, g.load(indices), FOOTHILL_REDUCE_REPLACE), newIndicesOut);
  g.store(sumInto(uniqueLen.count(), 0, rows, g.loadWide(values)), newValuesOut);
}

}  // namespace foothill::ops
