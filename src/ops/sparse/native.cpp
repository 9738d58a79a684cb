// Native sparse attention: attention on compressed keys, which also ranks blocks of the whole ones, and on those
// blocks.
#include <algorithm>

#include "math/indexed.h"
#include "ops/common/optional_outputs.h"
#include "ops/sparse/calls.h"
#include "ops/sparse/ranking.h"

namespace foothill::ops {
namespace {

constexpr Rules kNative{
    kAccumulated,
    {rule::dtypes("query", kSparseTokens),
     rule::sameDType("query key value attentionOut attentionOutGrad dqOut dkOut dvOut"),
     rule::dtypes("topkIndices topkIndicesOut blockTable", {DType::kI32}),
     rule::dtypes("softmaxMax softmaxSum softmaxMaxOut softmaxSumOut", {DType::kF32}),
     rule::notEmpty("query key value"), rule::range("headNum numKeyValueHeads pageBlockSize", 1),
     rule::range("selectBlockSize selectBlockCount compressBlockSize compressStride", 1, kLargestBlock),
     rule::multipleOf("selectBlockSize compressBlockSize compressStride pageBlockSize", 16).on(k910B),
     rule::range("pageBlockSize", 16, 128).on(k910B)}};

constexpr Rules kNativeSelection{
    kAccumulated,
    {rule::like(kNative), rule::absent("attenMask"), rule::words("layout", "TND"), rule::oneOf("sparseMode", {0, 2})}};
constexpr Rules kNativeDecoding{
    kAccumulated,
    {rule::like(kNative), rule::absent("attenMask topkMask actualSeqQLen actualSelSeqKvLen"),
     rule::range("sparseMode", 0, 0)}};

// A call's sequences and tensors, in training or in decoding.
struct NativeTerms {
  Sequences sequences;
  Scoring scoring;
  Value values;
};

template <class Call>
NativeTerms loadPackedTerms(Graph& g, const Call& call) {
  if (call.layout == nullptr || *call.layout == '\0') refuse("inputLayout is not given, but must be TND");
  const Sequences sequences(g, {call.query, "TND", call.actualSeqQLen}, {call.key, "TND", call.actualSeqKvLen}, {},
                            false);
  require::within("headNum", call.headNum, call.query.shape()[1], call.query.shape()[1]);
  const Scoring scoring = Scoring::load(sequences, call.query, call.key, call.scaleValue);
  return {sequences, scoring, sequences.loadKeysLike(call.value, scoring.keys())};
}

std::string_view decodingLayoutOf(const NativeAttending& call) {
  return call.layout == nullptr || *call.layout == '\0' ? "TND" : call.layout;
}

// Each sequence has one query, and its keys lie in pages.
NativeTerms loadPagedTerms(Graph& g, const NativeAttending& call) {
  const auto pagesOf = [&](Input x) {
    const HeadLayout layout(x.rank() == 3 ? "BSH" : "BSND");
    const Value pages = transpose(layout.asHeads(g.strided(x), x, call.numKeyValueHeads), 1, 2);
    require::within("pageBlockSize", call.pageBlockSize, pages.extent(1), pages.extent(1));
    return pages;
  };
  const Value keys = pagesOf(call.key);
  const Value values = pagesOf(call.value);
  requireSameRows(values, call.value, keys, call.key);
  const HeadLayout layout(decodingLayoutOf(call));
  Value queries = layout.load(g, call.query, call.headNum);
  if (layout.packs()) queries = transpose(queries, 0, 2);
  require::within("the number of query's tokens", queries.extent(2), 1, 1);
  requireKeysFor(queries, transpose(keys, 1, 2).shape(), true);
  require::notEmpty(needed(call.blockTable));
  const Sequences sequences(g, {call.query, queries.shape().part(0, 1), call.actualSeqQLen},
                            {call.key, keys.shape().part(0, 2), call.actualSeqKvLen}, call.blockTable, false);
  const Shape heads{call.numKeyValueHeads, call.headNum / call.numKeyValueHeads};
  return {sequences, {{{splitAxis(pick(queries, 2, 0), 1, heads), keys}}, call.scaleValue}, values};
}

// x is [B, N, D].
void storeDecoded(const NativeAttending& call, Value x, Output out) {
  const HeadLayout layout(decodingLayoutOf(call));
  layout.store(layout.packs() ? transpose(unsqueeze(x, 2), 0, 2) : unsqueeze(x, 2), out);
}

Value repeatedStatistic(Value x) { return broadcastTo(x, spliced(x.shape(), x.rank() - 1, Shape{kCopiesOfStatistic})); }

template <class Call>
SelectedAttention onSelectedBlocks(const NativeTerms& t, const Call& call) {
  Input indices = needed(call.topkIndices);
  const Shape shape{t.sequences.rows(), t.values.extent(2), call.selectBlockCount};
  if (indices.shape() != spliced(shape, 0, Shape{shape[0], 1})) require::shapeIs(indices, shape);
  return {t.sequences, t.scoring, t.values, reshape(t.sequences.graph().strided(indices), shape), call.selectBlockSize};
}

// How compressed keys bear on the blocks that may be selected.
class BlockRanking {
 public:
  explicit BlockRanking(const NativeAttending& call)
      : keysOfBlock_(call.selectBlockSize / call.compressStride),
        overlap_(call.compressBlockSize / call.compressStride) {
    if (call.selectBlockSize % call.compressStride != 0 || call.compressBlockSize % call.compressStride != 0 ||
        call.selectBlockSize < call.compressBlockSize) {
      refuse(
          "the sizes of a compressed and a selected block are {} and {}, but must be rising multiples of the stride, "
          "{}",
          call.compressBlockSize, call.selectBlockSize, call.compressStride);
    }
  }

  // Of a sequence with so many compressed keys. Decoding also counts the tokens that only the last key covers.
  int64_t blocksIn(int64_t keys, bool decodes) const { return (keys + roundingUp(decodes)) / keysOfBlock_; }
  Value blocksIn(Value keys, bool decodes) const {
    return where(keys > 0, (keys + roundingUp(decodes)) / keysOfBlock_, 0);
  }

  // [r, G, blocks]. Block j gets the shares of the keys (j + 1) * keysOfBlock - m - n, for each m below keysOfBlock
  // and n below the overlap.
  Value importance(Value shares, int64_t blocks) const {
    const int64_t places = blocks * keysOfBlock_;
    const Value line = padAlong(pick(sum(shares, 2), 2, 0), 2, overlap_ - 1, places + 1 - shares.extent(3));
    const Value spread = pick(sum(windows(slice(line, 2, 1, places + overlap_ - 1), 2, overlap_, 1), 3), 3, 0);
    return pick(sum(splitAxis(spread, 2, Shape{blocks, keysOfBlock_}), 3), 3, 0);
  }

 private:
  int64_t roundingUp(bool decodes) const { return keysOfBlock_ - 1 + (decodes ? overlap_ - 1 : 0); }

  int64_t keysOfBlock_;
  int64_t overlap_;
};

// The rows of a mask of [queries, keys] that go with a selection, as BOOL [r, 1, columns].
Value maskOfChunk(const Sequences& sequences, const KeySelection& s, Input mask, int64_t columns) {
  const Value places = minimum(s.ofRows(sequences.placeOfRow()), mask.shape()[0] - 1);
  const Value rows = selectAlong(slice(sequences.graph().strided(mask), 1, 0, columns), 0, places);
  return unsqueeze(cast(rows, DType::kBool), 1);
}

struct CompressedResult {
  Attended attended;
  Value blocks;
};

CompressedResult attendToCompressed(const NativeTerms& t, const NativeAttending& call, bool decodes) {
  const BlockRanking ranking(call);
  AttendedRows rows;
  std::vector<Value> chosen;
  t.sequences.forAll(t.scoring.elements(t.values), [&](const KeySelection& s) {
    Value scores = t.scoring.scores(s);
    if (isFilled(call.attenMask)) {
      scores = where(unsqueeze(maskOfChunk(t.sequences, s, call.attenMask, s.keys()), 1), kUnseenScore, scores);
    }
    const Weighed weights = weighed(scores);
    rows.add(s, weights, s.read(t.values));

    const int64_t blocks = ranking.blocksIn(s.keys(), decodes);
    const Value limits = withUnitAxes(ranking.blocksIn(s.ofRows(t.sequences.visibleKeys()), decodes), 2);
    const Value block = iota(t.sequences.graph(), blocks);
    Value worth = ranking.importance(weights.shares, blocks);
    if (decodes) worth = where(equal(block, 0) | (block >= limits - 2), -kUnseenScore, worth);
    if (isFilled(call.topkMask))
      worth = where(maskOfChunk(t.sequences, s, call.topkMask, blocks), -kUnseenScore, worth);
    chosen.push_back(bestPlaces(where(block < limits, worth, kUnseenScore), limits, call.selectBlockCount).indices);
  });
  return {rows.all(), concat(chosen, 0)};
}

void requireMasksAndBlocks(const NativeTerms& t, const NativeAttending& call) {
  const BlockRanking ranking(call);
  require::sameSize(call.actualSelSeqKvLen, call.actualSeqKvLen);
  const std::vector<int64_t> keys = lengthsFromTotals(call.actualSeqKvLen, INT64_MAX);
  const std::vector<int64_t> blocks = lengthsFromTotals(call.actualSelSeqKvLen, INT64_MAX);
  for (size_t item = 0; item < keys.size(); ++item) {
    if (blocks[item] == ranking.blocksIn(keys[item], false)) continue;
    refuse("{} gives sequence {} {} blocks, but its {} compressed keys make {}", call.actualSelSeqKvLen.name(), item,
           blocks[item], keys[item], ranking.blocksIn(keys[item], false));
  }
  const int64_t queries = std::ranges::max(lengthsFromTotals(call.actualSeqQLen, INT64_MAX));
  const auto requireRoom = [&](OptionalInput mask, int64_t columns) {
    if (!isFilled(mask) || (mask.rank() == 2 && mask.shape()[0] >= queries && mask.shape()[1] >= columns)) return;
    refuse("{} has shape {}, but must be at least [{}, {}]", mask.name(), mask.shape(), queries, columns);
  };
  requireRoom(call.attenMask, t.sequences.longest());
  requireRoom(call.topkMask, ranking.blocksIn(t.sequences.longest(), false));
}

// Each sequence as [N, S, 8], which is how the gradient of plain attention reads it. So are the rows after the last.
Value inOrderOfTraining(const Sequences& sequences, Value statistic) {
  const Value x = flatten(statistic, 1);
  Graph& g = *x.graph;
  const Value row = iota(g, x.extent(0));
  const Value isSpare = sequences.placeOfRow() >= sequences.queriesBesideRow();
  const Value spares = sum(cast(isSpare, DType::kI64), 0);
  const Value first = where(isSpare, x.extent(0) - spares, row - sequences.placeOfRow());
  const Value length = where(isSpare, spares, sequences.queriesBesideRow());
  const Value places = unsqueeze(first * (x.extent(1) - 1) + row, 1) + unsqueeze(length, 1) * iota(g, x.extent(1));
  const Value moved =
      updateAlong(full(g, Shape{x.count()}, 0, DType::kF32), 0, flatten(places), flatten(x), FOOTHILL_REDUCE_REPLACE);
  return repeatedStatistic(reshape(moved, Shape{x.extent(0), x.extent(1), 1}));
}

}  // namespace

extern constexpr Rules aclnnNsaCompressAttentionRules{
    kAccumulated,
    {rule::like(kNative), rule::dtypes("attenMask topkMask", {DType::kBool, DType::kU8}), rule::words("layout", "TND"),
     rule::range("sparseMode", 0, 1)}};
void aclnnNsaCompressAttention(Graph& g, const NativeAttending& call) {
  const NativeTerms t = loadPackedTerms(g, call);
  requireMasksAndBlocks(t, call);
  const CompressedResult result = attendToCompressed(t, call, false);
  t.sequences.storeHeads(result.attended.out, call.attentionOut);
  t.sequences.storeRows(result.blocks, outputIf(true, call.topkIndicesOut));
  t.sequences.storeRows(inOrderOfTraining(t.sequences, result.attended.max), outputIf(true, call.softmaxMaxOut));
  t.sequences.storeRows(inOrderOfTraining(t.sequences, result.attended.sum), outputIf(true, call.softmaxSumOut));
}

extern constexpr Rules aclnnNsaCompressAttentionInferRules{
    kAccumulated, {rule::like(kNativeDecoding), rule::words("layout", "TND BSND")}};
void aclnnNsaCompressAttentionInfer(Graph& g, const NativeAttending& call) {
  const CompressedResult result = attendToCompressed(loadPagedTerms(g, call), call, true);
  storeDecoded(call, flatten(result.attended.out, 1, 2), call.attentionOut);
  storeDecoded(call, result.blocks, outputIf(true, call.topkIndicesOut));
}

extern constexpr Rules aclnnNsaSelectedAttentionRules = kNativeSelection;
void aclnnNsaSelectedAttention(Graph& g, const NativeAttending& call) {
  const NativeTerms t = loadPackedTerms(g, call);
  const Attended result = onSelectedBlocks(t, call).forward();
  t.sequences.storeHeads(result.out, call.attentionOut);
  t.sequences.storeHeads(repeatedStatistic(result.max), outputIf(true, call.softmaxMaxOut));
  t.sequences.storeHeads(repeatedStatistic(result.sum), outputIf(true, call.softmaxSumOut));
}

extern constexpr Rules aclnnNsaSelectedAttentionGradRules = kNativeSelection;
void aclnnNsaSelectedAttentionGrad(Graph& g, const NativeAttendingGradient& call) {
  const NativeTerms t = loadPackedTerms(g, call);
  const SelectedAttention attention = onSelectedBlocks(t, call);
  const auto statistic = [&](Input x) {
    require::shapeIs(x, Shape{t.sequences.rows(), call.headNum, kCopiesOfStatistic});
    return slice(t.sequences.loadLike(x, t.scoring.queries()), 3, 0, 1);
  };
  const Attended given{loadResult(attention, call.attentionOut), statistic(call.softmaxMax),
                       statistic(call.softmaxSum)};
  const SelectedAttention::Gradients gradients =
      attention.backward(given, loadResult(attention, call.attentionOutGrad));
  t.sequences.storeHeads(gradients.parts[0].queries, call.dqOut);
  t.sequences.storeKeys(gradients.parts[0].keys, call.dkOut);
  t.sequences.storeKeys(gradients.values, call.dvOut);
}

extern constexpr Rules aclnnNsaSelectedAttentionInferRules{
    kAccumulated, {rule::like(kNativeDecoding), rule::words("layout", "TND BSND BSH")}};
void aclnnNsaSelectedAttentionInfer(Graph& g, const NativeAttending& call) {
  const NativeTerms t = loadPagedTerms(g, call);
  storeDecoded(call, flatten(onSelectedBlocks(t, call).forward().out, 1, 2), call.attentionOut);
}

}  // namespace foothill::ops
