// Ordering tokens by their experts and back, with the gradients, as training does.
#include <algorithm>

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/moe/tokens.h"

namespace foothill::ops {
namespace {

constexpr double kMostChoicesOnChips = 512;

void requireNotPadded(bool paddedMode) {
  if (paddedMode) refuse("paddedMode is true, but must be false, as on a chip");
}

// [T, K], which is the shape of any probs.
Value loadChoices(Graph& g, Input sortedIndices, OptionalInput probs, int64_t rowCount) {
  const Shape shape = probs ? Shape(probs.shape()) : Shape{sortedIndices.count(), 1};
  require::shapeIs(sortedIndices, Shape{elementCount(shape)});
  return reshape(loadRowOfChoice(g, sortedIndices, rowCount), shape);
}

}  // namespace

extern constexpr Rules aclnnMoeTokenPermuteRules{
    kExact,
    {rule::dtypes("tokens", kSingleOrHalf | DTypeSet{DType::kI8}), rule::sameDType("tokens permuteTokensOut"),
     rule::dtypes("indices", kIndices), rule::dtypes("sortedIndicesOut", kRoutingIndices), rule::rank("tokens", 2),
     rule::ranks("indices", 1, 2), rule::extent("indices", 1, 0, kMostChoicesOnChips).on(k910B),
     rule::extent("indices", 0, 0, kMostSortedOnChips - 1).on(k910B)}};

void aclnnMoeTokenPermute(Graph& g, Input tokens, Input indices, int64_t numOutTokens, bool paddedMode,
                          Output permuteTokensOut, Output sortedIndicesOut) {
  requireNotPadded(paddedMode);
  require::shapeIs(indices, spliced(indices.shape(), 0, Shape{tokens.shape()[0]}));
  const Value order = sort(flatten(g.load(indices)), 0, false).indices;
  const int64_t count = order.count();
  const int64_t kept = std::clamp<int64_t>(numOutTokens > 0 ? numOutTokens : count + numOutTokens, 0, count);
  const Value sources = tokensOf(slice(order, 0, 0, kept), choicesPerToken(indices, tokens.shape()[0]));
  storeResult(g, selectAlong(g.strided(tokens), 0, sources), permuteTokensOut);
  storeResult(g, placesOf(order, count), sortedIndicesOut);
}

extern constexpr Rules aclnnMoeTokenPermuteGradRules{
    kAccumulated,
    {rule::dtypes("permutedOutputGrad", kSingleOrHalf), rule::sameDType("permutedOutputGrad out"),
     rule::dtypes("sortedIndices", kRoutingIndices), rule::rank("permutedOutputGrad out", 2), rule::range("numTopk", 1),
     rule::range("numTopk", 1, kMostChoicesOnChips).on(k910B)}};

void aclnnMoeTokenPermuteGrad(Graph& g, Input permutedOutputGrad, Input sortedIndices, int64_t numTopk, bool paddedMode,
                              Output out) {
  requireNotPadded(paddedMode);
  const Shape choices{out.shape()[0], numTopk};
  require::shapeIs(sortedIndices, sortedIndices.rank() == 2 ? choices : Shape{elementCount(choices)});
  const Value rows = g.strided(permutedOutputGrad);
  storeResult(g, combined(rows, reshape(loadRowOfChoice(g, sortedIndices, rows.extent(0)), choices)), out);
}

extern constexpr Rules aclnnMoeTokenUnpermuteRules{
    kAccumulated,
    {rule::dtypes("permutedTokens probs", kSingleOrHalf), rule::sameDType("permutedTokens out"),
     rule::dtypes("sortedIndices", kIndices), rule::rank("permutedTokens probs", 2),
     rule::extent("probs", 1, 0, kMostChoicesOnChips).on(k910B)}};

void aclnnMoeTokenUnpermute(Graph& g, Input permutedTokens, Input sortedIndices, OptionalInput probs, bool paddedMode,
                            OptionalIntArray /*restoreShape*/, Output out) {
  requireNotPadded(paddedMode);
  const Value rows = g.strided(permutedTokens);
  const Value rowOfChoice = loadChoices(g, sortedIndices, probs, rows.extent(0));
  storeResult(g, combined(rows, rowOfChoice, probs ? g.load(probs) : Value()), out);
}

extern constexpr Rules aclnnMoeTokenUnpermuteGradRules{
    kAccumulated,
    {rule::dtypes("unpermutedTokensGrad probs probsGradOut", kSingleOrHalf),
     rule::sameDType("unpermutedTokensGrad permuteTokens permutedTokensGradOut"),
     rule::dtypes("sortedIndices", kIndices), rule::rank("unpermutedTokensGrad probs permutedTokensGradOut", 2),
     rule::extent("probs", 1, 0, kMostChoicesOnChips).on(k910B)}};

void aclnnMoeTokenUnpermuteGrad(Graph& g, OptionalInput permuteTokens, Input unpermutedTokensGrad, Input sortedIndices,
                                OptionalInput probs, bool paddedMode, OptionalIntArray /*restoreShape*/,
                                Output permutedTokensGradOut, OptionalOutput probsGradOut) {
  requireNotPadded(paddedMode);
  const int64_t rowCount = permutedTokensGradOut.shape()[0];
  const Value rowOfChoice = loadChoices(g, sortedIndices, probs, rowCount);
  const Value gradient = g.load(unpermutedTokensGrad);
  require::shapeIs(unpermutedTokensGrad, Shape{rowOfChoice.extent(0), gradient.extent(1)});
  storeResult(g, gradientOfRows(gradient, rowOfChoice, probs ? g.load(probs) : Value(), rowCount),
              permutedTokensGradOut);
  if (!probs) return;
  require::given(permuteTokens, "probs is given");
  require::sameShape(permuteTokens, permutedTokensGradOut);
  storeResult(g, gradientOfWeights(gradient, rowOfChoice, g.load(permuteTokens)), probsGradOut);
}

}  // namespace foothill::ops
