// Top-k and top-p: which of a language model's tokens may be drawn.
#include "ops/random/token_sampling.h"

#include <algorithm>
#include <cmath>

#include "math/indexed.h"
#include "math/norms.h"
#include "ops/common/optional_outputs.h"

namespace foothill::ops {
namespace {

constexpr Rules kRowsOfLogits{
    kExact, {rule::dtypes("logits", kSingleOrHalf), rule::rank("logits", 2), rule::extent("logits", 1, 1, kNoLimit)}};

// A setting for each row, as a column.
Value loadRowSetting(Graph& g, Input setting, Input logits, DType dtype) {
  const Shape column{logits.shape()[0], 1};
  if (setting.shape() != column) require::shapeIs(setting, Shape{column[0]});
  return reshape(g.load(setting, dtype), column);
}

// Each row of `places` is a permutation, and says where the elements of that row go.
Value movedTo(Value places, Value rows) {
  return scatter(full(*rows.graph, rows.shape(), 0, rows.dtype()), 1, places, rows, FOOTHILL_REDUCE_REPLACE);
}

// The tokens of each row, from the most likely down.
struct Candidates {
  Value tokens;
  Value probabilities;
  Value kept;
  Value listedByRank;  // for each row; a chip sorts only where a filter needs it
};

Candidates findCandidates(Graph& g, const TokenSampling& call, Value logits) {
  constexpr int64_t kGreatestK = 1024;
  const auto setting = [&](Input given, DType dtype) { return loadRowSetting(g, given, call.logits, dtype); };
  const auto [sorted, tokens] = sort(logits, 1, true);
  const Value rank = iotaAlong(g, logits.shape(), 1);
  const Value k = setting(call.topK, DType::kI64);
  const Value p = setting(call.topP, DType::kF32);

  const int64_t greatestK = std::min(logits.extent(1), (std::min(call.ksMax, kGreatestK) + 7) / 8 * 8);
  const Value usesK = (k >= 1) & (k <= greatestK);
  Value kept = ~usesK | (rank < k);
  Value probabilities = call.inputIsLogits ? softmax(where(kept, sorted, -INFINITY), 1) : sorted;
  const Value likelier = padAlong(scan(FOOTHILL_REDUCTION_SUM, probabilities, 1), 1, 1, -1);
  kept = kept & ((p >= 1) | (likelier < p));
  Value listedByRank = usesK | (p < 1);
  if (call.minPs) {
    const Value share = setting(call.minPs, DType::kF32);
    kept = kept & (share < 1) & (probabilities >= slice(probabilities, 1, 0, 1) * share);
    listedByRank = listedByRank | (share >= 1);
  }
  if (call.inputIsLogits) probabilities = where(p <= 0, 1, probabilities);
  return {tokens, probabilities, kept | equal(rank, 0), listedByRank};
}

// The place of each token when those that are kept come first, and all stay in order otherwise.
Value placesWithKeptFirst(Value kept) {
  const Value soFar = scan(FOOTHILL_REDUCTION_SUM, cast(kept, DType::kI64), 1);
  const Value all = slice(soFar, 1, kept.extent(1) - 1, 1);
  return where(kept, soFar - 1, all + iotaAlong(*kept.graph, kept.shape(), 1) - soFar);
}

}  // namespace

extern constexpr Rules aclnnApplyTopKTopPRules{
    kExact,
    {rule::like(kRowsOfLogits), rule::dtypes("p", kSingleOrHalf), rule::sameDType("logits out"),
     rule::sameDType("logits p").on(kChips), rule::dtypes("k", {.any = kIndices, .chips = DTypeSet{DType::kI32}}),
     rule::rank("p k", 1)}};
void aclnnApplyTopKTopP(Graph& g, Input logits, OptionalInput p, OptionalInput k, Output out) {
  require::sameShape(out, logits);
  const int64_t vocabulary = logits.shape()[1];
  Value x = g.loadWide(logits);
  auto [rising, tokens] = sort(x, 1, false);
  if (k) {
    const Value least = gather(rising, 1, vocabulary - loadRowSetting(g, k, logits, DType::kI64));
    x = where(x < least, -INFINITY, x);
    rising = where(rising < least, -INFINITY, rising);
  }
  if (p) {
    const Value soFar = scan(FOOTHILL_REDUCTION_SUM, softmax(rising, 1), 1);
    const Value unlikely = soFar <= 1 - loadRowSetting(g, p, logits, DType::kF32);
    x = movedTo(tokens, where(unlikely & (iotaAlong(g, x.shape(), 1) < vocabulary - 1), -INFINITY, rising));
  }
  g.store(x, out);
}

extern constexpr Rules aclnnApplyTopKTopPCustomRules = aclnnApplyTopKTopPRules;
void aclnnApplyTopKTopPCustom(Graph& g, Input logits, OptionalInput p, OptionalInput k, Output out) {
  aclnnApplyTopKTopP(g, logits, p, k, out);
}

extern constexpr Rules aclnnTopKTopPSampleV2Rules{
    kAccumulated,
    {rule::like(kRowsOfLogits), rule::dtypes("topK", DTypeSet{DType::kI32}), rule::dtypes("topP minPs", kSingleOrHalf),
     rule::sameDType("logits topP minPs").on(kChips),
     rule::dtypes("q logitsTopKpSelect logitsSortMasked", DTypeSet{DType::kF32}),
     rule::dtypes("logitsSelectIdx logitsIdx", DTypeSet{DType::kI64}), rule::range("ksMax", 1),
     rule::notEmpty("logits").on(kChips)}};
void aclnnTopKTopPSampleV2(Graph& g, const TokenSampling& call) {
  const Operand filtered = outputIf(call.isNeedLogits, call.logitsTopKpSelect);
  const Operand listedTokens = outputIf(call.isNeedSampleResult, call.logitsIdx);
  const Operand listedProbabilities = outputIf(call.isNeedSampleResult, call.logitsSortMasked);
  for (const Operand* table : {&call.q, &filtered, &listedTokens, &listedProbabilities}) {
    if (*table) require::sameShape(*table, call.logits);
  }
  const int64_t rows = call.logits.shape()[0];
  if (call.logitsSelectIdx.shape() != Shape{rows, 1}) require::shapeIs(call.logitsSelectIdx, Shape{rows});

  const Value logits = g.loadWide(call.logits);
  const Candidates candidates = findCandidates(g, call, logits);
  const Value keptTokens = movedTo(candidates.tokens, candidates.kept);
  const Value places = where(candidates.listedByRank, iotaAlong(g, logits.shape(), 1),
                             gather(placesWithKeptFirst(keptTokens), 1, candidates.tokens));
  const Value tokens = movedTo(places, where(candidates.kept, candidates.tokens, 0));
  const Value weights = movedTo(places, where(candidates.kept, candidates.probabilities, 0));
  const Value scores = call.q ? where(weights > 0, weights / (abs(g.load(call.q)) + call.eps), 0) : weights;
  const Value picked = gather(tokens, 1, argReduce(FOOTHILL_REDUCTION_MAX, scores, 1).indices);

  g.store(reshape(picked, call.logitsSelectIdx.shape()), call.logitsSelectIdx);
  g.store(where(keptTokens, logits, call.inputIsLogits ? -INFINITY : 0), filtered);
  g.store(tokens, listedTokens);
  g.store(weights, listedProbabilities);
}

extern constexpr Rules aclnnTopKTopPSampleRules = aclnnTopKTopPSampleV2Rules;
void aclnnTopKTopPSample(Graph& g, const TokenSampling& call) { aclnnTopKTopPSampleV2(g, call); }

}  // namespace foothill::ops
