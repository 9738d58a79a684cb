// Attention on the blocks of scores that a mask chooses. The queries of a block become the heads of one token, so they
// share one row of the mask, and a backend can skip what that row hides.
#include <algorithm>
#include <limits>

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/attention/block_sparse_call.h"
#include "ops/attention/masks.h"
#include "ops/common/optional_outputs.h"

namespace foothill::ops {
namespace {

// The queries or the keys, with each sequence padded to the same whole number of blocks.
class BlockedTokens {
 public:
  BlockedTokens(Graph& g, Input tokens, Text layout, OptionalIntArray lengths, int64_t block) : layout_(layout) {
    const Value heads = layout_.load(g, tokens, layout_.headsOf(tokens, 1));
    room_ = heads.extent(2);
    if (layout_.packs() && lengths.empty()) refuse("the layout is TND, but {} is not given", lengths.name());
    const std::vector<int64_t> each =
        lengthsOfEach(lengths, layout_.packs() ? lengths.count() : heads.extent(0), room_);
    int64_t total = 0;
    for (const int64_t length : each) {
      if (layout_.packs() && length > room_ - total) {
        refuse("the lengths in {} add up to more than the {} tokens of {}", lengths.name(), room_, tokens.name());
      }
      if (layout_.packs()) total += length;
    }
    const int64_t longest = std::max<int64_t>(std::ranges::max(each), 1);
    block_ = std::min(block, longest);
    blocks_ = (longest + block_ - 1) / block_;
    lengths_ = lengthsAsValue(g, each);
  }

  const HeadLayout& layout() const { return layout_; }
  int64_t sequences() const { return lengths_.count(); }
  int64_t block() const { return block_; }
  int64_t blocks() const { return blocks_; }
  // [B, 1, places, 1], for places that are `step` apart.
  Value areReal(int64_t step = 1) const {
    return unsqueeze(iota(*lengths_.graph, block_ * blocks_ / step) * step, 1) < withUnitAxes(lengths_, 3);
  }

  // From [B, N, S, D] as the layout gives it, with zeros in the padding.
  Value padded(Value x) const {
    const int64_t places = block_ * blocks_;
    if (!layout_.packs()) return where(areReal(), padAlong(x, 2, 0, places - room_), 0);
    const Value rows = minimum(unsqueeze(beginningsOf(lengths_), 1) + iota(*x.graph, places), room_ - 1);
    return where(areReal(), transpose(splitAxis(selectAlong(pick(x, 0, 0), 1, flatten(rows)), 1, rows.shape()), 0, 1),
                 0);
  }

  void store(Value x, double fill, Output out) const {
    Graph& g = *x.graph;
    if (!layout_.packs()) {
      const Value all = padAlong(x, 2, 0, room_ - x.extent(2));
      return layout_.store(where(unsqueeze(iota(g, room_), 1) < withUnitAxes(lengths_, 3), all, fill), out);
    }
    const PlacesInSequences rows = placesInSequences(lengths_, room_);
    const Value isReal = rows.place < selectAlong(lengths_, 0, rows.sequence);
    const Value all =
        selectAt(transpose(x, 0, 1), 1, {rows.sequence, where(isReal, rows.place, 0)}, NegativeIndices::kFault);
    layout_.store(unsqueeze(where(unsqueeze(isReal, 1), all, fill), 0), out);
  }

 private:
  HeadLayout layout_;
  int64_t room_ = 0;
  int64_t block_ = 1;
  int64_t blocks_ = 1;
  Value lengths_;
};

class BlockSparse {
 public:
  template <class Call>
  BlockSparse(Graph& g, const Call& call)
      : g_(g),
        queries_(g, call.query, call.qInputLayout, call.actualSeqLengths, call.blockShape[0]),
        keys_(g, call.key, call.kvInputLayout, call.actualSeqLengthsKv, call.blockShape[1]),
        query_(call.query),
        heads_(queries_.layout().headsOf(call.query, 1)),
        groups_(call.numKeyValueHeads) {
    if (queries_.layout().packs() != keys_.layout().packs() || queries_.sequences() != keys_.sequences()) {
      refuse("query and key must have the same layout and number of sequences, but have {} in {} and {} in {}",
             queries_.sequences(), call.qInputLayout, keys_.sequences(), call.kvInputLayout);
    }
    if (g.chip() == Chip::k910B) requireWhatA910BTakes(call.blockShape, call.actualSeqLengths, call.actualSeqLengthsKv);
    const Value key = keys_.layout().load(g, call.key, groups_);
    const Value value = keys_.layout().load(g, call.value, groups_);
    requireKeysFor(queries_.layout().load(g, call.query, heads_), key.shape());
    requireSameRows(value, call.value, key, call.key);

    // Each takes memory while the call is planned.
    require::within("the number of all sequences' key heads", elementCount(Shape{keys_.sequences(), groups_}), 1,
                    1 << 22);
    const Value seen = seenKeys(call.blockSparseMask);
    // A weight of 0 would not cancel a NaN in a key that no query sees.
    const Value isUsed = transpose(amax(seen, 2));
    const auto ofGroups = [&](Value x) { return unsqueeze(flatten(where(isUsed, keys_.padded(x), 0), 0, 1), 1); };
    terms_ = {.query = loadFolded(call.query, key.extent(3)), .key = {ofGroups(key)}, .value = {ofGroups(value)}};
    terms_.scale = call.scaleValue;
    terms_.sequences.assign(static_cast<size_t>(terms_.query.extent(0)), {seen.extent(2), seen.extent(3)});
    terms_.hidden = unsqueeze(flatten(~seen, 0, 1), 1);
  }

  const AttentionTerms& terms() const { return terms_; }

  // [B * G, queries of a block, blocks of all a group's heads, size].
  Value loadFolded(Input x, int64_t size) const {
    require::shapeIs(x, spliced(query_.shape(), query_.rank() - 1, Shape{size}));
    const Shape shape{queries_.sequences() * groups_, heads_ / groups_ * queries_.blocks(), queries_.block(), size};
    return transpose(reshape(queries_.padded(queries_.layout().load(g_, x, heads_)), shape), 1, 2);
  }
  void storeFolded(Value x, double fill, Output out) const {
    const Shape shape{queries_.sequences(), heads_, queries_.blocks() * queries_.block(), x.extent(3)};
    queries_.store(reshape(transpose(x, 1, 2), shape), fill, out);
  }
  void storeKeys(Value x, Output out) const {
    keys_.store(splitAxis(pick(x, 1, 0), 0, Shape{keys_.sequences(), groups_}), 0, out);
  }

 private:
  static void requireWhatA910BTakes(IntArray blockShape, OptionalIntArray ofQueries, OptionalIntArray ofKeys) {
    if (blockShape[1] % 128 != 0) refuse("blockShape[1] is {}, but must be a multiple of 128", blockShape[1]);
    if (ofQueries.empty() != ofKeys.empty())
      refuse("{} and {} must be given together", ofQueries.name(), ofKeys.name());
  }

  // [B, G, blocks of all a group's heads, keys].
  Value seenKeys(Input mask) const {
    const Shape shape{queries_.sequences(), heads_, queries_.blocks(), keys_.blocks()};
    if (mask.shape().part(0, 2) != Dims(shape).part(0, 2) || mask.shape()[2] < shape[2] || mask.shape()[3] < shape[3]) {
      refuse("{} has shape {}, but must cover the blocks of the scores, {}", mask.name(), mask.shape(), Dims(shape));
    }
    const Value chosen = cast(cropped(g_.strided(mask), shape), DType::kBool) & queries_.areReal(queries_.block());
    const Value isKey = splitAxis(transpose(keys_.areReal()), 3, Shape{keys_.blocks(), keys_.block()});
    return reshape(unsqueeze(chosen, 4) & isKey,
                   Shape{shape[0], groups_, heads_ / groups_ * shape[2], keys_.blocks() * keys_.block()});
  }

  Graph& g_;
  BlockedTokens queries_;
  BlockedTokens keys_;
  Operand query_;
  int64_t heads_;
  int64_t groups_;
  AttentionTerms terms_;
};

constexpr Rules kBlockSparse{
    kAccumulated,
    {rule::dtypes("query", {.any = kSingleOrHalf, .chips = kHalves}),
     rule::sameDType("query key value attentionOut dout dq dk dv"), rule::dtypes("blockSparseMask", kMaskTypes),
     rule::dtypes("softmaxLse", {DType::kF32}), rule::absent("attenMask blockTable"), rule::notEmpty("query key value"),
     rule::rank("blockSparseMask", 4), rule::length("blockShape", 2, 2), rule::range("blockShape numKeyValueHeads", 1),
     rule::words("qInputLayout kvInputLayout", "BNSD TND"), rule::range("maskType blockSize", 0, 0),
     rule::range("innerPrecise softmaxLseFlag", 0, 1), rule::range("preTokens nextTokens", INT32_MAX)}};

}  // namespace

extern constexpr Rules aclnnBlockSparseAttentionRules{
    kAccumulated, {rule::like(kBlockSparse), rule::extent("query", -1, 64, 128, 64).on(k910B)}};
void aclnnBlockSparseAttention(Graph& g, const BlockSparseCall& call) {
  if (g.chip() == Chip::k910B && call.query.dtype() == DType::kBF16) {
    require::within("with BFLOAT16, innerPrecise", call.innerPrecise, 0, 0);
  }
  const BlockSparse blocks(g, call);
  const Attended result = attention(blocks.terms(), call.query.dtype());
  blocks.storeFolded(result.out, 0, call.attentionOut);
  // torch_npu's gradient reads it whatever the flag was.
  if (call.softmaxLseFlag == 0 && !isFilled(call.softmaxLse)) return;
  blocks.storeFolded(result.max + log(result.sum), -std::numeric_limits<double>::infinity(),
                     outputIf(true, call.softmaxLse));
}

extern constexpr Rules aclnnBlockSparseAttentionGradRules{
    kAccumulated, {rule::like(kBlockSparse), rule::extent("query", -1, 128, 128).on(k910B)}};
void aclnnBlockSparseAttentionGrad(Graph& g, const BlockSparseGradientCall& call) {
  const BlockSparse blocks(g, call);
  const int64_t width = blocks.terms().value.width();
  const Value logSums = blocks.loadFolded(call.softmaxLse, 1);
  const Attended forward{blocks.loadFolded(call.attentionOut, width), logSums,
                         full(g, logSums.shape(), 1, DType::kF32)};
  const AttentionGradients gradients =
      attentionGradients(blocks.terms(), forward, blocks.loadFolded(call.dout, width), call.query.dtype(), {});
  blocks.storeFolded(gradients.query, 0, call.dq);
  blocks.storeKeys(gradients.key, call.dk);
  blocks.storeKeys(gradients.value, call.dv);
}

}  // namespace foothill::ops
