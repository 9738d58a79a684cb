#include <limits>
#include <vector>

#include "ops/attention/heads.h"

namespace foothill::ops {
namespace {

// How much of the sequence of batch number `item` counts, out of `most`.
int64_t lengthInBatch(OptionalIntArray lengths, int64_t item, int64_t most) {
  if (lengths.empty()) return most;
  if (lengths.size() > 1 && item >= lengths.count()) {
    refuse("{} has {} members, but must have 1, or one for each batch", lengths.name(), lengths.size());
  }
  const int64_t length = lengths[lengths.size() == 1 ? 0 : item];
  require::within(lengths.name(), length, 0, most);
  return length;
}

// As [B, N, S, T], where any may be 1.
Value loadInferenceMask(Graph& g, Input mask, bool oneToken) {
  require::dtypeIn(kMaskTypes, mask);
  require::rankIn(mask, 2, 4);
  Value x = g.strided(mask);
  if (x.rank() == 2) x = unsqueeze(x, oneToken ? 1 : 0);
  return x.rank() == 3 ? unsqueeze(x, 1) : x;
}

Value itemOfBatch(Value x, int64_t item, int64_t batch) { return x && x.extent(0) == batch ? slice(x, 0, item, 1) : x; }

}  // namespace

void aclnnFusedInferAttentionScoreV2(
    Graph& g, Input query, InputList key, InputList value, OptionalInput pseShift, OptionalInput attenMask,
    OptionalIntArray queryLengths, OptionalIntArray keyLengths, OptionalInput deqScale1, OptionalInput quantScale1,
    OptionalInput deqScale2, OptionalInput quantScale2, OptionalInput quantOffset2, OptionalInput antiquantScale,
    OptionalInput antiquantOffset, OptionalInput blockTable, OptionalInput queryPaddingSize,
    OptionalInput kvPaddingSize, OptionalInput keyAntiquantScale, OptionalInput keyAntiquantOffset,
    OptionalInput valueAntiquantScale, OptionalInput valueAntiquantOffset, OptionalInput keySharedPrefix,
    OptionalInput valueSharedPrefix, OptionalIntArray /*actualSharedPrefixLen*/, int64_t numHeads, double scaleValue,
    int64_t preTokens, int64_t nextTokens, Text inputLayout, int64_t numKeyValueHeads, int64_t sparseMode,
    int64_t innerPrecise, int64_t /*blockSize*/, int64_t /*antiquantMode*/, bool softmaxLseFlag,
    int64_t /*keyAntiquantMode*/, int64_t /*valueAntiquantMode*/, Output attentionOut, OptionalOutput softmaxLse) {
  requireAbsent({&deqScale1, &quantScale1, &deqScale2, &quantScale2, &quantOffset2, &antiquantScale, &antiquantOffset,
                 &blockTable, &queryPaddingSize, &kvPaddingSize, &keyAntiquantScale, &keyAntiquantOffset,
                 &valueAntiquantScale, &valueAntiquantOffset, &keySharedPrefix, &valueSharedPrefix});
  if (g.chip() != Chip::kAny) require::dtypeIn(kHalves, query);
  require::sameDType(attentionOut, query);
  require::within("numHeads", numHeads, 1);
  require::within("numKeyValueHeads", numKeyValueHeads, 0, numHeads);
  require::within("sparseMode", sparseMode, 0, 4);
  require::within("innerPrecise", innerPrecise, 0, 3);
  require::sameSize(value, key);
  const bool relaid = std::string_view(inputLayout) == "BNSD_BSND";
  const HeadLayout layout(relaid ? "BNSD" : inputLayout);
  const int64_t groups = numKeyValueHeads == 0 ? numHeads : numKeyValueHeads;

  const Value queries = layout.load(g, query, numHeads);
  const int64_t batch = queries.extent(0);
  const int64_t tokens = queries.extent(2);
  if (key.empty() || (key.size() != 1 && key.count() != batch)) {
    refuse("key has {} members, but must have 1, or one for each of {} batches", key.size(), batch);
  }
  Value bias;
  if (pseShift) {
    require::dtypeIn(kSingleOrHalf, pseShift);
    require::rankIs(pseShift, 4);
    bias = g.strided(pseShift);
  }
  const Value mask = attenMask ? loadInferenceMask(g, attenMask, tokens == 1) : Value();

  // Sequences of different lengths are attended one by one.
  const bool ragged = key.size() > 1 || queryLengths.size() > 1 || keyLengths.size() > 1;
  const int64_t items = ragged && batch > 1 ? batch : 1;
  std::vector<Value> outs;
  std::vector<Value> logSums;
  for (int64_t item = 0; item < items; ++item) {
    const auto own = [&](Value x) { return items > 1 ? itemOfBatch(x, item, batch) : x; };
    const auto load = [&](InputList list) {
      return list.size() > 1 ? layout.load(g, list[item], groups) : own(layout.load(g, list[0], groups));
    };
    const Value keys = load(key);
    const Value values = load(value);
    requireAttendable(own(queries), keys, values);
    const int64_t asking = tokens == 1 ? 1 : lengthInBatch(queryLengths, item, tokens);
    const int64_t known = lengthInBatch(keyLengths, item, keys.extent(2));
    Scoring scoring{slice(own(queries), 2, 0, asking), slice(keys, 2, 0, known), scaleValue};
    if (bias) scoring.bias = coveringScores(own(bias), pseShift.name(), scoring.shape());
    applySparseMode(scoring, own(mask), tokens == 1 ? 1 : sparseMode, preTokens, nextTokens);

    const Attended result = attention(scoring, slice(values, 2, 0, known));
    const auto padded = [&](Value x, double fill) {
      return asking == tokens ? x : pad(x, Shape{0, 0, 0, 0}, Shape{0, 0, tokens - asking, 0}, Scalar::ofDouble(fill));
    };
    outs.push_back(padded(result.out, 0));
    constexpr double kNoKeys = -std::numeric_limits<double>::infinity();
    if (softmaxLseFlag) logSums.push_back(padded(result.max + log(result.sum), kNoKeys));
  }
  (relaid ? HeadLayout("BSND") : layout).store(items == 1 ? outs[0] : concat(outs, 0), attentionOut);
  if (!softmaxLseFlag) return;
  if (!softmaxLse) fail(kStatusNull, "softmaxLse is null, but softmaxLseFlag asks for it");
  require::dtypeIn({DType::kF32}, softmaxLse);
  require::shapeIs(softmaxLse, Shape{batch, numHeads, tokens, 1});
  g.store(concat(logSums, 0), softmaxLse);
}

}  // namespace foothill::ops
