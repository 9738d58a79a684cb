#include "math/indexed.h"
#include "math/norms.h"
#include "ops/common/elements.h"

namespace foothill::ops {

extern constexpr Rules aclnnEmbeddingRules{
    kExact,
    {rule::dtypes("weight", {.any = kMovable, .chips = kCore}), rule::sameDType("weight out"),
     rule::dtypes("indices", kIndices), rule::rank("weight", 2)}};
void aclnnEmbedding(Graph& g, Input weight, Input indices, Output out) {
  const Value table = elementsOf(g, weight);
  const Value rows = selectAlong(table, 0, flatten(g.strided(indices)));
  storeElements(g, reshape(rows, spliced(weight.shape(), 0, indices.shape())), out);
}

extern constexpr Rules aclnnEmbeddingDenseBackwardRules{
    kExact,
    {rule::dtypes("grad", {.any = kFloats | kComplex, .chips = kSingleOrHalf}), rule::sameDType("grad out"),
     rule::dtypes("indices", kCoreReals), rule::ranks("grad", 1, kMaxRank)}};
void aclnnEmbeddingDenseBackward(Graph& g, Input grad, Input indices, uint64_t numWeights, uint64_t paddingIdx,
                                 bool scaleGradByFreq, Output out) {
  const Value all = elementsOf(g, grad);
  const int64_t tokens = elementCount(grad.shape().part(0, grad.rank() - 1));
  const auto rows = static_cast<int64_t>(numWeights);
  require::within("numWeights", rows, 0);
  require::countIs(indices, tokens);
  require::shapeIs(out, Shape{rows, all.extent(-1)});

  const Value index = flatten(g.load(indices, DType::kI64));
  Value terms = reshape(all, Shape{tokens, all.extent(-1)});
  if (scaleGradByFreq) {
    const Value counts = gather(sumInto(rows, 0, index, full(g, Shape{tokens}, 1, DType::kI64)), 0, index);
    terms = wide(terms) / cast(unsqueeze(counts, 1), widened(grad.dtype()));
  }
  if (paddingIdx < numWeights)
    terms = where(equal(unsqueeze(index, 1), paddingIdx), g.constant(0, terms.dtype()), terms);
  g.store(sumInto(rows, 0, index, terms), out);
}

extern constexpr Rules aclnnEmbeddingRenormRules{
    kAccumulated,
    {rule::dtypes("selfRef", {.any = kFloats, .chips = kSingleOrHalf}), rule::dtypes("indices", kIndices),
     rule::rank("selfRef", 2), rule::range("maxNorm", 0).on(kChips)}};
void aclnnEmbeddingRenorm(Graph& g, Output selfRef, Input indices, double maxNorm, double normType) {
  const Value table = elementsOf(g, selfRef);
  const Value index = flatten(g.strided(indices));
  if (table.extent(1) == 0) return;

  const Value rows = wide(selectAlong(table, 0, index, NegativeIndices::kWrap));
  const Value norms = vectorNorm(rows, normType, Axes::only(1));
  const Value scaled = rows * where(norms > maxNorm, maxNorm / (norms + 1e-7), 1);
  g.store(updateAlong(table, 0, index, cast(scaled, table.dtype()), FOOTHILL_REDUCE_REPLACE, NegativeIndices::kWrap),
          selfRef);
}

}  // namespace foothill::ops
