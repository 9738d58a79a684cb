// The lightning indexer, which chooses the keys of sparse attention, and the loss that trains it.
#include "math/attention_formula.h"
#include "ops/common/optional_outputs.h"
#include "ops/sparse/calls.h"
#include "ops/sparse/ranking.h"

namespace foothill::ops {
namespace {

constexpr Rules kIndexing{
    kAccumulated,
    {rule::sameDType("query key"),
     rule::dtypes("sparseIndices sparseIndicesOut blockTable actualSeqLengthsQuery actualSeqLengthsKey", {DType::kI32}),
     rule::notEmpty("query key sparseIndices"), rule::words("layoutQuery layout", "BSND TND"),
     rule::words("layoutKey", "BSND TND PA_BSND"), rule::range("sparseCount", 1, kLargestBlock),
     rule::oneOf("sparseMode", {0, kCausalMode}), rule::range("preTokens nextTokens", INT32_MAX),
     rule::extent("query", -1, 128, 128).on(kChips), rule::extent("query", -2, 1, 64).on(k910B),
     rule::extent("query", -2, 8, 64, 8).on(k950), rule::extent("key", -2, 1, 1).on(kChips)}};

constexpr Rules kFloatIndexing{kAccumulated,
                               {rule::dtypes("query", kSparseTokens), rule::like(kIndexing),
                                rule::sameDType("query sparseValuesOut dy dQuery dKey"),
                                rule::dtypes("weights", {.any = kSingleOrHalf, .ascend950 = kHalves}),
                                rule::sameDType("weights dWeights"), rule::range("sparseCount", 1, 8192).on(kChips)}};

constexpr Rules kIndexerTraining{
    kAccumulated,
    {rule::dtypes("queryIndex", kSparseTokens),
     rule::sameDType("queryIndex keyIndex query key queryRope keyRope dQueryIndex dKeyIndex"),
     rule::dtypes("weights", kSingleOrHalf), rule::sameDType("weights dWeights"),
     rule::dtypes("sparseIndices", {DType::kI32}),
     rule::dtypes("softmaxMax softmaxSum softmaxMaxIndex softmaxSumIndex softmaxMaxOut softmaxSumOut sinks loss",
                  {DType::kF32}),
     rule::notEmpty("query key queryIndex keyIndex sparseIndices"), rule::extent("keyIndex", -2, 1, 1),
     rule::words("layout", "BSND TND"), rule::range("sparseMode", kCausalMode, kCausalMode),
     rule::extent("queryIndex", -1, 128, 128).on(k910B), rule::extent("queryIndex", -2, 8, 64, 8).on(k910B),
     rule::extent("query", -2, 32, 128, 32).on(k910B)}};

void rankKeys(Graph& g, const KeyRanking& call, bool isQuantised) {
  const TokenSide queries(call.query, call.layoutQuery, call.actualSeqLengthsQuery);
  const TokenSide keys(call.key, call.layoutKey, call.actualSeqLengthsKey);
  requireTableFor(call.layoutKey, call.blockTable, call.key, g.chip());
  const Sequences sequences(g, queries, keys, call.blockTable, call.sparseMode == kCausalMode);
  Indexer indexer(sequences, call.query, call.key, call.weights);
  if (isQuantised) indexer.scaleBy(needed(call.queryDequantScale), needed(call.keyDequantScale));
  std::vector<Value> places;
  std::vector<Value> scores;
  sequences.forAll(indexer.elements(), [&](const KeySelection& s) {
    const Value limits = withUnitAxes(s.ofRows(sequences.visibleKeys()), 2);
    const Ranked best = bestPlaces(pick(indexer.scoresOf(s).scores, 2, 0), limits, call.sparseCount);
    places.push_back(cast(best.indices, DType::kI32));
    scores.push_back(best.values);
  });
  sequences.storeRows(concat(places, 0), call.sparseIndicesOut);
  if (call.returnValues) sequences.storeRows(concat(scores, 0), outputIf(true, call.sparseValuesOut));
}

// The divergence of the indexer's softmax from attention's shares, taken over all heads.
void trainIndexer(Graph& g, const IndexerLoss& call, bool isSparse) {
  const Sequences sequences(g, {call.query, call.layout, call.actualSeqLengthsQuery},
                            {call.key, call.layout, call.actualSeqLengthsKey}, {}, true);
  Scoring scoring = Scoring::load(sequences, call.query, call.key, call.scaleValue);
  scoring.addRotary(sequences, call.queryRope, call.keyRope);
  Indexer indexer(sequences, call.queryIndex, call.keyIndex, call.weights);
  const Shape heads(scoring.queries().shape().part(1, 3));
  const Value max = unsqueeze(sequences.loadByGroup(call.softmaxMax, heads), 3);
  const Value total = unsqueeze(sequences.loadByGroup(call.softmaxSum, heads), 3);
  const auto ofIndexer = [&](OptionalInput x) {
    return isSparse ? Value() : withUnitAxes(sequences.loadByGroup(needed(x), Shape{1}), 2);
  };
  const Value indexerMax = ofIndexer(call.softmaxMaxIndex);
  const Value indexerTotal = ofIndexer(call.softmaxSumIndex);
  const Value sinks = scoring.loadSinksOfHeads(call.sinks);
  const Axes allHeads = Axes::range(1, 3);
  const Value shareOfKeys =
      sinks ? sum(1 - sharesOf(powersBelow(sinks, max), total), allHeads)
            : full(g, Shape{sequences.rows(), 1, 1, 1}, static_cast<double>(elementCount(heads)), DType::kF32);

  std::vector<Value> losses;
  const auto train = [&](const KeySelection& s) {
    const Value shares = sharesAgain(scoring.scores(s), s.seen, s.ofRows(max), s.ofRows(total));
    const Value wanted = where(s.seen, sharesOf(sum(shares, allHeads), s.ofRows(shareOfKeys)), 0);
    const Indexer::Scores forward = indexer.scoresOf(s);
    const Value got = isSparse ? weighed(forward.scores).shares
                               : sharesAgain(forward.scores, s.seen, s.ofRows(indexerMax), s.ofRows(indexerTotal));
    constexpr double kLeastShare = 1e-8;
    losses.push_back(sum(wanted * log(maximum(wanted, kLeastShare) / maximum(got, kLeastShare)), 3));
    indexer.addGradient(s, forward, got - wanted);
  };
  const ElementsOfKey elements{scoring.elements().scores + indexer.elements().scores,
                               scoring.elements().read + indexer.elements().read, indexer.keys().count()};
  if (isSparse) {
    sequences.forSelected(loadBlocks(sequences, needed(call.sparseIndices), indexer.keys()), 1, elements, train);
  } else {
    sequences.forAll(elements, train);
  }
  indexer.storeGradients(call.dQueryIndex, call.dKeyIndex, call.dWeights);
  require::oneElement(call.loss);
  g.store(reshape(sum(concat(losses, 0), 0), {}), call.loss);
}

}  // namespace

extern constexpr Rules aclnnLightningIndexerRules = kFloatIndexing;
void aclnnLightningIndexer(Graph& g, const KeyRanking& call) { rankKeys(g, call, false); }

extern constexpr Rules aclnnQuantLightningIndexerRules{
    kAccumulated,
    {rule::dtypes("query", {.any = {DType::kI8, DType::kE4M3, DType::kHiFloat8}, .ascend910B = {DType::kI8}}),
     rule::like(kIndexing),
     rule::dtypes("weights", {.any = kSingleOrHalf, .chips = kHalves, .ascend910B = {DType::kF16}}),
     rule::dtypes("queryDequantScale",
                  {.any = kSingleOrHalf, .chips = {DType::kF16, DType::kF32}, .ascend910B = {DType::kF16}}),
     rule::sameDType("queryDequantScale keyDequantScale"), rule::range("queryQuantMode keyQuantMode", 0, 0),
     rule::range("sparseCount", 1, 2048).on(kChips)}};
void aclnnQuantLightningIndexer(Graph& g, const KeyRanking& call) { rankKeys(g, call, true); }

extern constexpr Rules aclnnLightningIndexerGradRules = kFloatIndexing;
void aclnnLightningIndexerGrad(Graph& g, const KeyRankingGradient& call) {
  const Sequences sequences(g, {call.query, call.layout, call.actualSeqLengthsQuery},
                            {call.key, call.layout, call.actualSeqLengthsKey}, {}, call.sparseMode == kCausalMode);
  Indexer indexer(sequences, call.query, call.key, call.weights);
  const int64_t heads = call.query.shape()[call.query.rank() - 2];
  if (call.headNum != 0) require::within("headNum", call.headNum, heads, heads);
  require::sameShape(call.dy, call.sparseIndices);
  // With one head of keys, these two may lack its axis.
  const auto forEachChoice = [&](Input x) {
    if (x.rank() != call.query.rank() - 1 || indexer.keys().extent(2) > 1)
      return loadBlocks(sequences, x, indexer.keys());
    return unsqueeze(sequences.loadRows(x, Shape{x.shape()[x.rank() - 1]}), 1);
  };
  const Value dy = unsqueeze(forEachChoice(call.dy), 2);
  ElementsOfKey elements = indexer.elements();
  elements.totals = indexer.keys().count();
  sequences.forSelected(forEachChoice(call.sparseIndices), 1, elements, [&](const KeySelection& s) {
    const Indexer::Scores forward = indexer.scoresOf(s);
    indexer.addGradient(s, forward, wide(s.ofRows(dy)));
  });
  indexer.storeGradients(call.dQuery, call.dKey, call.dWeights);
}

extern constexpr Rules aclnnDenseLightningIndexerSoftmaxLseRules = kIndexerTraining;
void aclnnDenseLightningIndexerSoftmaxLse(Graph& g, Input queryIndex, Input keyIndex, Input weights,
                                          OptionalIntArray actualSeqLengthsQuery, OptionalIntArray actualSeqLengthsKey,
                                          Text layout, int64_t /*sparseMode*/, int64_t /*preTokens*/,
                                          int64_t /*nextTokens*/, Output softmaxMaxOut, Output softmaxSumOut) {
  const Sequences sequences(g, {queryIndex, layout, actualSeqLengthsQuery}, {keyIndex, layout, actualSeqLengthsKey}, {},
                            true);
  const Indexer indexer(sequences, queryIndex, keyIndex, weights);
  std::vector<Value> maxima;
  std::vector<Value> totals;
  sequences.forAll(indexer.elements(), [&](const KeySelection& s) {
    const Weighed softmax = weighed(indexer.scoresOf(s).scores);
    maxima.push_back(softmax.max);
    totals.push_back(softmax.sum);
  });
  sequences.storeByGroup(flatten(concat(maxima, 0), 1), softmaxMaxOut);
  sequences.storeByGroup(flatten(concat(totals, 0), 1), softmaxSumOut);
}

extern constexpr Rules aclnnDenseLightningIndexerGradKLLossRules = kIndexerTraining;
void aclnnDenseLightningIndexerGradKLLoss(Graph& g, const IndexerLoss& call) { trainIndexer(g, call, false); }

extern constexpr Rules aclnnSparseLightningIndexerGradKLLossRules = kIndexerTraining;
void aclnnSparseLightningIndexerGradKLLoss(Graph& g, const IndexerLoss& call) { trainIndexer(g, call, true); }

extern constexpr Rules aclnnSparseLightningIndexerGradKLLossV2Rules = kIndexerTraining;
void aclnnSparseLightningIndexerGradKLLossV2(Graph& g, const IndexerLoss& call) { trainIndexer(g, call, true); }

}  // namespace foothill::ops
