// Permutations that follow a [T, E] map of each token's experts. A cell is a row-major place in such a table.
#include <algorithm>

#include "math/axis.h"
#include "math/checks.h"
#include "math/indexed.h"
#include "ops/common/elements.h"
#include "ops/moe/tokens.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kMarks{DType::kBool, DType::kI8};

Value loadMarks(Graph& g, Input routingMap) { return cast(g.load(routingMap, DType::kBool), DType::kI32); }

// [T, k]: each token's experts, rising. Any other number of marks is a fault.
Value markedExperts(Value marks, int64_t k) {
  if (k > marks.extent(1) && marks.extent(0) > 0) {
    refuse("the call has {} rows for each token, but routingMap has only {} experts", k, marks.extent(1));
  }
  const Value experts = topK(marks, 1, std::min(k, marks.extent(1)), true).indices;
  return checked(experts, equal(sum(marks, 1), k), FOOTHILL_REQUIREMENT_MARKS);
}

Value cellsOfChoices(Value experts, int64_t expertCount) {
  return flatten(iotaAlong(*experts.graph, experts.shape(), 0) * expertCount + experts);
}

// Where each expert has equally many rows.
Value cellsOfPaddedRows(Value tokenOfRow, Dims table) {
  const int64_t expertCount = table[1];
  if (expertCount == 0 || tokenOfRow.count() % expertCount != 0) {
    refuse("the call has {} rows, but must have equally many for each of {} experts", tokenOfRow.count(), expertCount);
  }
  const Value experts = iota(*tokenOfRow.graph, tokenOfRow.count()) / (tokenOfRow.count() / expertCount);
  return tokenOfRow * expertCount + experts;
}

// The cell for each member of `index`, which holds the token of each row if padded, and else the row of each choice.
Value cellsOf(Value index, OptionalInput routingMap, Dims table, bool padded) {
  if (routingMap) require::shapeIs(routingMap, table);
  if (padded) return cellsOfPaddedRows(index, table);
  require::given(routingMap, "it places the probs of a call without padding");
  return cellsOfChoices(markedExperts(loadMarks(*index.graph, routingMap), index.extent(1)), table[1]);
}

Value sumIntoTable(Dims table, Value cells, Value terms) {
  return reshape(sumInto(elementCount(table), 0, cells, flatten(terms)), table);
}

// The token of each row if padded, and else the row of each choice as [T, K].
Value loadMapIndex(Graph& g, Input index, int64_t tokenCount, bool padded) {
  if (padded) return checkedIndex(g.load(index), tokenCount);
  return reshape(checkedIndex(g.load(index), index.count()), Shape{tokenCount, choicesPerToken(index, tokenCount)});
}

// The weights have one member for each of the index's, or are absent.
Value sumOfRowsByToken(Value rows, Value index, Value weights, int64_t tokenCount, bool padded) {
  if (!padded) return combined(rows, index, weights ? reshape(weights, index.shape()) : weights);
  return sumInto(tokenCount, 0, index, weights ? wide(rows) * unsqueeze(wide(weights), 1) : rows);
}

void requireRestores(OptionalIntArray restoreShape, Input tokens) {
  if (!restoreShape.empty() && restoreShape.dims() != tokens.shape()) {
    refuse("{} is {}, but {} has shape {}", restoreShape.name(), restoreShape.dims(), tokens.name(), tokens.shape());
  }
}

}  // namespace

extern constexpr Rules aclnnMoeTokenPermuteWithRoutingMapRules{
    kExact,
    {rule::dtypes("tokens probs", kSingleOrHalf), rule::sameDType("tokens permuteTokensOut"),
     rule::sameDType("probs permuteProbsOut"), rule::dtypes("routingMap", kMarks),
     rule::dtypes("sortedIndicesOut", kRoutingIndices), rule::rank("tokens routingMap", 2),
     rule::extent("routingMap", 1, 1, kNoLimit), rule::extent("routingMap", 0, 0, kMostSortedOnChips - 1).on(kChips),
     rule::range("numOutTokens", 0)}};

void aclnnMoeTokenPermuteWithRoutingMap(Graph& g, Input tokens, Input routingMap, OptionalInput probs,
                                        int64_t numOutTokens, bool dropAndPad, Output permuteTokensOut,
                                        OptionalOutput permuteProbsOut, Output sortedIndicesOut) {
  const Shape table{tokens.shape()[0], routingMap.shape()[1]};
  require::shapeIs(routingMap, table);
  const Value marks = loadMarks(g, routingMap);
  Value cells;  // of each row
  if (dropAndPad) {
    const int64_t capacity = numOutTokens / table[1];
    if (capacity > table[0])
      refuse("numOutTokens is {}, which gives an expert more rows than there are tokens", numOutTokens);
    const Value tokenOfRow = flatten(topK(transpose(marks), 1, capacity, true).indices);
    cells = cellsOfPaddedRows(tokenOfRow, table);
    storeResult(g, tokenOfRow, sortedIndicesOut);
  } else {
    const Value experts = markedExperts(marks, table[0] == 0 ? 0 : numOutTokens / table[0]);
    const Value order = sort(flatten(experts), 0, false).indices;
    cells = selectAlong(cellsOfChoices(experts, table[1]), 0, order);
    storeResult(g, placesOf(order, order.count()), sortedIndicesOut);
  }
  storeResult(g, selectAlong(g.strided(tokens), 0, cells / table[1]), permuteTokensOut);
  if (!probs) return;
  require::countIs(probs, routingMap.count());
  storeResult(g, selectAlong(flatten(g.load(probs)), 0, cells), permuteProbsOut);
}

extern constexpr Rules aclnnMoeTokenPermuteWithRoutingMapGradRules{
    kAccumulated,
    {rule::dtypes("permutedTokenOutputGrad permutedProbsOutputGrad", kSingleOrHalf),
     rule::sameDType("permutedTokenOutputGrad tokensGradOut"), rule::sameDType("permutedProbsOutputGrad probsGradOut"),
     rule::dtypes("sortedIndices", kRoutingIndices), rule::dtypes("routingMap", kMarks),
     rule::rank("permutedTokenOutputGrad", 2), rule::range("numExperts", 1, INT32_MAX), rule::range("tokensNum", 0)}};

void aclnnMoeTokenPermuteWithRoutingMapGrad(Graph& g, Input permutedTokenOutputGrad,
                                            OptionalInput permutedProbsOutputGrad, Input sortedIndices,
                                            OptionalInput routingMap, int64_t numExperts, int64_t tokensNum,
                                            bool dropAndPad, Output tokensGradOut, OptionalOutput probsGradOut) {
  const Value rows = g.load(permutedTokenOutputGrad);
  require::shapeIs(sortedIndices, Shape{rows.extent(0)});
  const Value index = loadMapIndex(g, sortedIndices, tokensNum, dropAndPad);
  if (permutedProbsOutputGrad) {
    require::sameShape(permutedProbsOutputGrad, sortedIndices);
    const Shape table{tokensNum, numExperts};
    const Value cells = cellsOf(index, routingMap, table, dropAndPad);
    const Value ofRows = g.load(permutedProbsOutputGrad);
    storeResult(g, sumIntoTable(table, cells, dropAndPad ? ofRows : selectAlong(ofRows, 0, flatten(index))),
                probsGradOut);
  }
  storeResult(g, sumOfRowsByToken(rows, index, {}, tokensNum, dropAndPad), tokensGradOut);
}

extern constexpr Rules aclnnMoeTokenUnpermuteWithRoutingMapRules{
    kAccumulated,
    {rule::dtypes("permutedTokens probs permuteProbs", kSingleOrHalf),
     rule::sameDType("permutedTokens unpermutedTokens"),
     rule::dtypes("sortedIndices outIndex permuteTokenId", kRoutingIndices), rule::dtypes("routingMap", kMarks),
     rule::rank("permutedTokens probs unpermutedTokens", 2)}};

void aclnnMoeTokenUnpermuteWithRoutingMap(Graph& g, Input permutedTokens, Input sortedIndices, OptionalInput routingMap,
                                          OptionalInput probs, bool paddedMode, OptionalIntArray restoreShape,
                                          Output unpermutedTokens, Output outIndex, Output permuteTokenId,
                                          OptionalOutput permuteProbs) {
  requireRestores(restoreShape, unpermutedTokens);
  const int64_t tokenCount = unpermutedTokens.shape()[0];
  const Value rows = g.load(permutedTokens);
  require::shapeIs(sortedIndices, Shape{rows.extent(0)});
  const Value index = loadMapIndex(g, sortedIndices, tokenCount, paddedMode);
  Value weights;
  if (probs) {
    require::shapeIs(probs, Shape{tokenCount, probs.shape()[1]});
    weights = selectAlong(flatten(g.load(probs)), 0, cellsOf(index, routingMap, probs.shape(), paddedMode));
    storeResult(g, weights, permuteProbs);
  }
  storeResult(g, sumOfRowsByToken(rows, index, weights, tokenCount, paddedMode), unpermutedTokens);
  const Ranked byToken =
      paddedMode ? sort(index, 0, false) : Ranked{tokensOf(iota(g, index.count()), index.extent(1)), flatten(index)};
  storeResult(g, byToken.indices, outIndex);
  storeResult(g, byToken.values, permuteTokenId);
}

extern constexpr Rules aclnnMoeTokenUnpermuteWithRoutingMapGradRules{
    kAccumulated,
    {rule::dtypes("unpermutedTokensGrad probs probsGradOut", kSingleOrHalf),
     rule::sameDType("unpermutedTokensGrad permutedTokens permutedTokensGradOut"),
     rule::dtypes("outIndex permuteTokenId", kRoutingIndices), rule::dtypes("routingMap", kMarks),
     rule::rank("unpermutedTokensGrad probs", 2), rule::rank("outIndex", 1)}};

void aclnnMoeTokenUnpermuteWithRoutingMapGrad(Graph& g, Input unpermutedTokensGrad, Input outIndex,
                                              Input permuteTokenId, OptionalInput routingMap,
                                              OptionalInput permutedTokens, OptionalInput probs, bool dropAndPad,
                                              OptionalIntArray restoreShape, Output permutedTokensGradOut,
                                              OptionalOutput probsGradOut) {
  requireRestores(restoreShape, unpermutedTokensGrad);
  require::sameShape(permuteTokenId, outIndex);
  Value gradient = g.load(unpermutedTokensGrad);
  const int64_t tokenCount = gradient.extent(0);
  const int64_t rowCount = outIndex.count();
  Value index = loadMapIndex(g, dropAndPad ? permuteTokenId : outIndex, tokenCount, dropAndPad);
  Value rowOfChoice = index;
  if (dropAndPad) {
    // Each row then counts as a token of its own, with one choice.
    index = selectAlong(index, 0, placesOf(g.load(outIndex, DType::kI64), rowCount));
    gradient = selectAlong(gradient, 0, index);
    rowOfChoice = unsqueeze(iota(g, rowCount), 1);
  }
  Value weights;
  if (probs) {
    require::shapeIs(probs, Shape{tokenCount, probs.shape()[1]});
    require::given(permutedTokens, "probs is given");
    require::shapeIs(permutedTokens, Shape{rowCount, gradient.extent(1)});
    const Value cells = cellsOf(index, routingMap, probs.shape(), dropAndPad);
    weights = reshape(selectAlong(flatten(g.load(probs)), 0, cells), rowOfChoice.shape());
    const Value terms = gradientOfWeights(gradient, rowOfChoice, g.load(permutedTokens));
    storeResult(g, sumIntoTable(probs.shape(), cells, terms), probsGradOut);
  }
  storeResult(g, gradientOfRows(gradient, rowOfChoice, weights, rowCount), permutedTokensGradOut);
}

}  // namespace foothill::ops
