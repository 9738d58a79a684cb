// Attention on the keys that indices name, as DeepSeek's sparse attention has it.
#include "math/bytes.h"
#include "ops/common/optional_outputs.h"
#include "ops/sparse/calls.h"
#include "ops/sparse/weighing.h"

namespace foothill::ops {
namespace {

constexpr Rules kSparseFlash{
    kAccumulated,
    {rule::dtypes("query", kSparseTokens),
     rule::sameDType("query queryRope keyRope attentionOut dOut out dQuery dKey dValue dQueryRope dKeyRope"),
     rule::dtypes("sparseIndices blockTable actualSeqLengthsQuery actualSeqLengthsKv", {DType::kI32}),
     rule::dtypes("sinks softmaxMax softmaxSum", {DType::kF32}), rule::notEmpty("query key value sparseIndices"),
     rule::words("layoutQuery layout", "BSND TND"), rule::words("layoutKv", "BSND TND PA_BSND"),
     rule::range("sparseBlockSize", 1, kLargestBlock), rule::oneOf("sparseMode", {0, kCausalMode}),
     rule::range("preTokens nextTokens", INT32_MAX), rule::oneOf("attentionMode", {0, 2}),
     rule::extent("query", -2, 1, 128).on(kChips), rule::extent("key", -2, 1, 1).on(kChips),
     rule::oneOf("sparseBlockSize", {1, 2, 4, 8, 16, 32, 64, 128}).on(k910B),
     rule::range("sparseBlockSize", 1, 1).on(k950)}};

constexpr Rules kPlainSparseFlash{
    kAccumulated,
    {rule::like(kSparseFlash), rule::sameDType("query key value"), rule::extent("query value", -1, 512, 512).on(kChips),
     rule::extent("queryRope", -1, 64, 64).on(kChips)}};

constexpr DTypeSet kTiledCodes{DType::kI8, DType::kE4M3, DType::kHiFloat8};
constexpr Rules kQuantisedSparseFlash{
    kAccumulated,
    {rule::like(kSparseFlash), rule::dtypes("key", {.any = kTiledCodes, .ascend910B = {DType::kI8}}),
     rule::sameDType("key value"), rule::absent("keyDequantScale valueDequantScale"),
     rule::range("keyQuantMode valueQuantMode", 2, 2), rule::range("quantScaleRepoMode", 1, 1),
     rule::range("tileSize ropeHeadDim", 1, kLargestBlock), rule::range("tileSize", 128, 128).on(kChips),
     rule::range("ropeHeadDim", 64, 64).on(kChips), rule::extent("query", -1, 576, 576).on(kChips),
     rule::range("sparseBlockSize", 1, 16).on(k910B)}};

Sequences sequencesOfFlash(Graph& g, const SparseAttending& call) {
  const TokenSide queries(call.query, call.layoutQuery, call.actualSeqLengthsQuery);
  const TokenSide keys(call.key, call.layoutKv, call.actualSeqLengthsKv);
  requireTableFor(call.layoutKv, call.blockTable, call.key, g.chip());
  return {g, queries, keys, call.blockTable, call.sparseMode == kCausalMode};
}

template <class Call>
SelectedAttention flashAttentionOf(const Sequences& sequences, const Call& call) {
  Scoring scoring = Scoring::load(sequences, call.query, call.key, call.scaleValue);
  scoring.addRotary(sequences, call.queryRope, call.keyRope);
  const Value values = sequences.loadKeysLike(call.value, scoring.keys());
  return {sequences, scoring, values, loadBlocks(sequences, call.sparseIndices, values), call.sparseBlockSize};
}

void attendSparsely(Graph& g, const SparseAttending& call) {
  const Sequences sequences = sequencesOfFlash(g, call);
  const SelectedAttention attention = flashAttentionOf(sequences, call);
  const Attended result = attention.forward(attention.scoring.loadSinksOfHeads(call.sinks));
  sequences.storeHeads(result.out, call.attentionOut);
  if (!call.returnSoftmaxLse) return;
  sequences.storeByGroup(pick(result.max, 3, 0), outputIf(true, call.softmaxMax));
  sequences.storeByGroup(pick(result.sum, 3, 0), outputIf(true, call.softmaxSum));
}

// A row of the keys holds codes, the rotary part in the dtype of the query, and an F32 scale for each tile of codes.
void attendToTiledCodes(Graph& g, const SparseAttending& call) {
  const Sequences sequences = sequencesOfFlash(g, call);
  const Value keys = sequences.loadKeys(call.key);
  const Value values = sequences.loadKeysLike(call.value, keys);
  const int64_t depth = call.query.shape()[call.query.rank() - 1];
  require::within("the head size of query", depth, 1, keys.extent(3));
  const int64_t width = depth - call.ropeHeadDim;
  const int64_t tiles = width / call.tileSize;
  const int64_t ropeBytes = call.ropeHeadDim * sizeOf(call.query.dtype());
  const int64_t scaleBytes = tiles * sizeOf(DType::kF32);
  if (width <= 0 || width % call.tileSize != 0 || keys.extent(3) != width + ropeBytes + scaleBytes) {
    refuse(
        "query and key have heads of {} and {}, but key must hold whole tiles of {}, {} rotary numbers and the scales",
        depth, keys.extent(3), call.tileSize, call.ropeHeadDim);
  }
  require::within("the head size of value", values.extent(3), width);
  const Scoring heads{{{sequences.loadQueries(call.query, slice(keys, 3, 0, depth)), keys}}, call.scaleValue};
  const Value sinks = heads.loadSinksOfHeads(call.sinks);

  AttendedRows rows;
  const Value blocks = loadBlocks(sequences, call.sparseIndices, keys);
  sequences.forSelected(blocks, call.sparseBlockSize, heads.elements(values), [&](const KeySelection& s) {
    const Value bytes = s.read(keys);
    const Value scales = unsqueeze(fromBytes(slice(bytes, 3, width + ropeBytes, scaleBytes), DType::kF32), 4);
    const auto decoded = [&](Value codes) {
      const Value numbers = cast(bitcast(slice(codes, 3, 0, width), call.key.dtype()), DType::kF32);
      return flatten(splitAxis(numbers, 3, Shape{tiles, call.tileSize}) * scales, 3, 4);
    };
    const Value rotary = fromBytes(slice(bytes, 3, width, ropeBytes), call.query.dtype());
    const Value products =
        KeySelection::times(s.ofRows(heads.queries()), transpose(concat({decoded(bytes), wide(rotary)}, 3)));
    const Weighed weights = weighed(where(s.seen, products * call.scaleValue, kUnseenScore), sinks);
    rows.add(s, weights, decoded(s.read(values)));
  });
  sequences.storeHeads(rows.all().out, call.attentionOut);
}

}  // namespace

extern constexpr Rules aclnnSparseFlashAttentionRules = kPlainSparseFlash;
void aclnnSparseFlashAttention(Graph& g, const SparseAttending& call) { attendSparsely(g, call); }

extern constexpr Rules aclnnSparseFlashAttentionV2Rules{kAccumulated, {rule::like(kPlainSparseFlash)}, k910B};
void aclnnSparseFlashAttentionV2(Graph& g, const SparseAttending& call) { attendSparsely(g, call); }

extern constexpr Rules aclnnKvQuantSparseFlashAttentionRules = kQuantisedSparseFlash;
void aclnnKvQuantSparseFlashAttention(Graph& g, const SparseAttending& call) { attendToTiledCodes(g, call); }

extern constexpr Rules aclnnKvQuantSparseFlashAttentionV2Rules{
    kAccumulated, {rule::like(kQuantisedSparseFlash)}, k910B};
void aclnnKvQuantSparseFlashAttentionV2(Graph& g, const SparseAttending& call) { attendToTiledCodes(g, call); }

extern constexpr Rules aclnnSparseFlashAttentionGradRules = kPlainSparseFlash;
void aclnnSparseFlashAttentionGrad(Graph& g, const SparseAttendingGradient& call) {
  const Sequences sequences(g, {call.query, call.layout, call.actualSeqLengthsQuery},
                            {call.key, call.layout, call.actualSeqLengthsKv}, {}, call.sparseMode == kCausalMode);
  const SelectedAttention attention = flashAttentionOf(sequences, call);
  requireBothOrNeither(call.softmaxMax, call.softmaxSum);
  requireOnlyWith(call.dQueryRope, call.queryRope);
  requireOnlyWith(call.dKeyRope, call.keyRope);
  const auto statistic = [&](OptionalInput x) {
    return isFilled(x) ? unsqueeze(sequences.loadByGroup(x, attention.scoring.queries().shape().part(1, 3)), 3)
                       : Value();
  };
  const Attended given{loadResult(attention, call.out), statistic(call.softmaxMax), statistic(call.softmaxSum)};
  const SelectedAttention::Gradients gradients = attention.backward(given, loadResult(attention, call.dOut));
  sequences.storeHeads(gradients.parts[0].queries, call.dQuery);
  sequences.storeKeys(gradients.parts[0].keys, call.dKey);
  sequences.storeKeys(gradients.values, call.dValue);
  if (isFilled(call.dQueryRope)) sequences.storeHeads(gradients.parts[1].queries, call.dQueryRope);
  if (isFilled(call.dKeyRope)) sequences.storeKeys(gradients.parts[1].keys, call.dKeyRope);
}

}  // namespace foothill::ops
