#include <algorithm>

#include "math/indexed.h"
#include "ops/attention/masks.h"
#include "ops/attention/training_call.h"

namespace foothill::ops {
namespace {

// Compressed ALiBi is the last rows of the whole bias.
constexpr int64_t kAlibiRows = 1024;

// x, as [B, N, S, D], from 8-bit codes. Each head has a scale for each block of tokens.
Value dequantisedByBlocks(Value x, Input codes, OptionalInput scales) {
  if (!kFloat8.contains(x.dtype())) return x;
  requireOnlyWith(codes, scales);
  if (codes.empty()) return cast(x, DType::kF32);
  for (const int64_t block : {128, 256, 512}) {
    if (scales.shape() != Shape{x.extent(0), x.extent(1), (x.extent(2) + block - 1) / block, 1}) continue;
    return cast(x, DType::kF32) * selectAlong(x.graph->strided(scales), 2, iota(*x.graph, x.extent(2)) / block);
  }
  refuse(
      "{} has shape {}, but must be [B, N, blocks, 1], for blocks of 128, 256 or 512 tokens of {}, {} as [B, N, S, D]",
      scales.name(), scales.shape(), codes.name(), x.shape());
}

// What the forward call and its gradient's have in common.
template <class Call>
class Training {
 public:
  Training(Graph& g, const Call& call, DropoutSource source) : g_(g), call_(call), layout_(call.inputLayout) {
    loadHeads();
    findSequences();
    if (isFilled(call.attenMask)) applySparseMode();
    if (isFilled(call.pse)) loadBias();
    if (call.keepProb < 1) loadDropout(source);
    terms_.sinks = loadSinks(g, call.sink, call.headNum);
    terms_.scale = call.scaleValue;
    if (statisticsFollowInput() && !layout_.packs() && std::string_view(call.inputLayout) != "BNSD") {
      refuse("the softmax's layout is \"same_as_input\", but inputLayout is \"{}\" and not \"TND\"", call.inputLayout);
    }
  }

  const HeadLayout& layout() const { return layout_; }
  AttentionTerms terms() const { return g_.takesLongestSequences() ? atLongest(terms_) : terms_; }

  // From [B, N, S, 1].
  void storeStatistic(Value x, Output out) const {
    require::shapeIs(out, statisticShape());
    if (!layout_.packs()) return g_.store(x, out);
    if (statisticsFollowInput()) return g_.store(transpose(pick(x, 0, 0), 0, 1), out);
    std::vector<Value> parts;
    forPackedRows([&](int64_t first, int64_t count) { parts.push_back(flatten(slice(x, 2, first, count))); });
    g_.store(reshape(concat(parts, 0), spliced(out.shape(), 2, Shape{1})), out);
  }

  Value loadStatistic(Input given) const {
    require::shapeIs(given, statisticShape());
    const Value x = slice(g_.strided(given), -1, 0, 1);
    if (!layout_.packs()) return x;
    if (statisticsFollowInput()) return unsqueeze(transpose(x, 0, 1), 0);
    std::vector<Value> parts;
    forPackedRows([&](int64_t first, int64_t count) {
      parts.push_back(reshape(slice(x, 0, first, count), Shape{1, call_.headNum, count, 1}));
    });
    return concat(parts, 2);
  }

  Value loadLikeResult(Input x) const {
    const Value heads = layout_.load(g_, x, call_.headNum);
    const Shape wanted = spliced(terms_.query.shape(), 3, Shape{terms_.value.width()});
    if (heads.shape() != wanted) {
      refuse("{} is {} as [B, N, S, D], but must be {}", x.name(), heads.shape(), Dims(wanted));
    }
    return heads;
  }

  // The gradient of queries or keys that were joined with their rotary parts.
  void storeJoined(Value x, Output out, OptionalOutput ofRope) const {
    layout_.store(slice(x, 3, 0, headSize_), out);
    if (isFilled(ofRope)) layout_.store(slice(x, 3, headSize_, x.extent(3) - headSize_), ofRope);
  }

  BiasGradient biasGradient() const {
    if (isCompressedAlibi_) return {1, givenBias_.extent(3), true};
    return {givenBias_.extent(2), std::max(givenBias_.extent(3), scoresShapeOf(terms())[3])};
  }

  void storeBiasGradient(Value gradient, Output out) const {
    require::sameShape(out, call_.pse);
    Value x = scaledAsPse(sumTo(gradient, spliced(givenBias_.shape(), 2, Shape{gradient.extent(2)})));
    if (isCompressedAlibi_) x = padAlong(x, 2, kAlibiRows - 1, 0);
    g_.store(reshape(x, out.shape()), out);
  }

 private:
  void loadHeads() {
    terms_.query = layout_.load(g_, call_.query, call_.headNum);
    headSize_ = terms_.query.extent(3);
    const int64_t groups = layout_.headsOf(call_.key, headSize_);
    terms_.key.codes = layout_.load(g_, call_.key, groups);
    terms_.value.codes = layout_.load(g_, call_.value, groups);
    requireKeysFor(terms_.query, terms_.key.codes.shape());
    requireSameRows(terms_.value.codes, call_.value, terms_.key.codes, call_.key);
    terms_.query = dequantisedByBlocks(terms_.query, call_.query, call_.dScaleQ);
    terms_.key.codes = dequantisedByBlocks(terms_.key.codes, call_.key, call_.dScaleK);
    terms_.value.codes = dequantisedByBlocks(terms_.value.codes, call_.value, call_.dScaleV);
    if (g_.chip() != Chip::kAny) {
      require::within("the head size of query", headSize_, 0, kLargestTrainingHead);
      require::within("the head size of value", terms_.value.width(), 0, headSize_);
    }

    requireBothOrNeither(call_.queryRope, call_.keyRope);
    if (!isFilled(call_.queryRope)) return;
    const Value queryRope = layout_.load(g_, call_.queryRope, call_.headNum);
    const Value keyRope = layout_.load(g_, call_.keyRope, groups);
    requireSameRows(queryRope, call_.queryRope, terms_.query, call_.query);
    requireSameRows(keyRope, call_.keyRope, terms_.key.codes, call_.key);
    requireKeysFor(queryRope, keyRope.shape());
    terms_.query = concat({terms_.query, queryRope}, 3);
    terms_.key.codes = concat({terms_.key.codes, keyRope}, 3);
  }

  void findSequences() {
    const Sequence whole{terms_.query.extent(2), terms_.keyRoom()};
    if (layout_.packs()) {
      terms_.sequences = sequencesOf(lengthsFromTotals(call_.actualSeqQLen, whole.queries),
                                     lengthsFromTotals(call_.actualSeqKvLen, whole.keys));
    } else {
      requireZerosIn(call_.actualSeqQLen, "only the layout TND has lengths");
      requireZerosIn(call_.actualSeqKvLen, "only the layout TND has lengths");
      terms_.sequences.assign(static_cast<size_t>(terms_.query.extent(0)), whole);
    }
    const int64_t mode = call_.sparseMode;
    if (layout_.packs() ? mode == kPrefixWithMask : mode > kPrefixCompressed) {
      refuse("sparseMode is {}, which the layout {} does not have", mode, call_.inputLayout);
    }
    if (mode != kPrefixWithMask && mode != kPrefixCompressed) {
      requireZerosIn(call_.prefix, "only sparseMode 5 and 6 have a prefix");
    }
  }

  static void requireZerosIn(IntArray array, const char* reason) {
    for (const int64_t number : array) {
      if (number != 0) refuse("{} holds {}, but {}", array.name(), number, reason);
    }
  }

  void applySparseMode() {
    const int64_t mode = call_.sparseMode;
    if (hasCompressedMask(mode)) {
      requireCompressedMask(g_, call_.attenMask, mode);
    } else {
      loadMask();
    }
    std::vector<Sequence>& sequences = terms_.sequences;
    if (mode == kPrefixCompressed || (mode == kPrefixWithMask && !call_.prefix.empty())) return applyPrefixes();
    const int64_t usual = mode == kPrefixWithMask        ? int64_t{kMaskAlone}
                          : mode == kBandInLastSequence  ? int64_t{kCausalFromLast}
                          : mode == kBandInFirstSequence ? int64_t{kCausalFromFirst}
                                                         : mode;
    Sequence* banded = nullptr;
    for (Sequence& s : sequences) {
      s.band = bandOf(s, usual, call_.preTokens, call_.nextTokens);
      if (s.queries > 0 && (mode == kBandInLastSequence || (mode == kBandInFirstSequence && !banded))) banded = &s;
    }
    if (banded != nullptr) banded->band = bandOf(*banded, kBandFromLast, call_.preTokens, call_.nextTokens);
  }

  void applyPrefixes() {
    if (call_.prefix.size() != terms_.sequences.size()) {
      refuse("{} has {} members, but must have one for each of {} sequences", call_.prefix.name(), call_.prefix.size(),
             terms_.sequences.size());
    }
    auto prefix = call_.prefix.begin();
    for (Sequence& s : terms_.sequences) {
      require::within(call_.prefix.name(), *prefix, 0, s.keys);
      s.band = {.highest = s.keys - s.queries, .prefix = *prefix++};
    }
  }

  void loadMask() {
    Input mask = call_.attenMask;
    const Shape scores = scoresShapeOf(terms_);
    require::rankIn(mask, 2, 4);
    terms_.hidden = coveringScores(g_.strided(mask), mask, scores);
    if (g_.chip() == Chip::kAny) return;
    const Dims given = terms_.hidden.shape();
    const bool repeatsRows = given[2] < scores[2] || given[3] < scores[3];
    if (repeatsRows || mask.rank() == 3 || (given[0] < scores[0] && given[1] > 1) ||
        (layout_.packs() && mask.rank() != 2)) {
      refuse("{} has shape {}, but for scores [B, N, S, T] of {} it must be {}", mask.name(), mask.shape(),
             Dims(scores), layout_.packs() ? "[S, T]" : "that, [B, 1, S, T], [1, 1, S, T] or [S, T]");
    }
  }

  Value scaledAsPse(Value x) const { return call_.pseType == 1 ? wide(x) * call_.scaleValue : x; }

  void loadBias() {
    Input pse = call_.pse;
    const Shape scores = scoresShapeOf(terms_);
    isCompressedAlibi_ = pse.rank() == 4 && pse.shape()[2] == kAlibiRows &&
                         (layout_.packs() ? pse.shape()[3] != kAlibiRows : scores[2] > kAlibiRows);
    if (!isCompressedAlibi_) {
      givenBias_ = coveringScores(g_.strided(pse), pse, scores);
      terms_.bias = scaledAsPse(givenBias_);
      return;
    }
    givenBias_ = g_.strided(pse);
    const int64_t keys = givenBias_.extent(3);
    for (const Sequence& s : terms_.sequences) {
      if (s.queries != s.keys || s.keys > keys || s.band.highest > 0 || s.band.prefix > 0) {
        refuse(
            "{} has shape {}, as compressed ALiBi, but that needs causal sequences with as many queries as keys, "
            "and at most {}",
            pse.name(), pse.shape(), keys);
      }
    }
    // ALiBi follows from the distance alone, so each row is the last one, moved to the left.
    const Value last = padAlong(scaledAsPse(pick(givenBias_, 2, kAlibiRows - 1)), 2, 0, keys - 1);
    terms_.bias = coveringScores(flip(windows(last, 2, keys, 1), 2), pse, scores);
  }

  void loadDropout(DropoutSource source) {
    terms_.dropout.keep = call_.keepProb;
    const int64_t scores = terms_.scoreCount();
    if (Input mask = call_.dropMask; isFilled(mask)) {
      if (mask.count() < (scores + 7) / 8) {
        refuse("{} has {} bytes, but needs a bit for each of {} scores", mask.name(), mask.count(), scores);
      }
      terms_.dropout.bits = flatten(g_.strided(mask));
    } else if (source == DropoutSource::kMaskOrSeed || scores == 0) {
      terms_.dropout.seed.emplace(g_, call_.seed, call_.offset);
    } else {
      refuse("keepProb is {}, but there is no dropMaskOptional", call_.keepProb);
    }
  }

  bool statisticsFollowInput() const { return call_.softmaxLayout != nullptr && *call_.softmaxLayout != '\0'; }
  // Each row's max and sum stand several times.
  Shape statisticShape() const {
    const int64_t copies = kFloat8.contains(call_.query.dtype()) ? 1 : 8;
    if (layout_.packs()) return {terms_.query.extent(2), call_.headNum, copies};
    return spliced(terms_.query.shape(), 3, Shape{copies});
  }
  // The rows of each sequence, and then those after the last.
  void forPackedRows(const auto& visit) const {
    int64_t first = 0;
    for (const Sequence& s : terms_.sequences) {
      visit(first, s.queries);
      first += s.queries;
    }
    visit(first, terms_.query.extent(2) - first);
  }

  Graph& g_;
  const Call& call_;
  HeadLayout layout_;
  AttentionTerms terms_;
  int64_t headSize_ = 0;  // without the rotary part
  Value givenBias_;
  bool isCompressedAlibi_ = false;
};

// A chip reads outDtype only for 8-bit inputs, so torch_npu passes 0 for any other.
DType resultDType(int64_t outDtype, std::initializer_list<const Operand*> outs) {
  DType common = (*outs.begin())->dtype();
  for (const Operand* out : outs) {
    if (outDtype == 1 && out->dtype() != DType::kBF16) {
      refuse("outDtype is 1, which asks for BFLOAT16, but {} is {}", out->name(), out->dtype());
    }
    if (out->dtype() != common) common = DType::kF32;
  }
  return common;
}

}  // namespace

void trainAttention(Graph& g, const TrainingCall& call, DropoutSource source) {
  const Training training(g, call, source);
  const Attended result = attention(training.terms(), resultDType(call.outDtype, {&call.attentionOut}));
  training.layout().store(result.out, call.attentionOut);
  training.storeStatistic(result.max, call.softmaxMax);
  training.storeStatistic(result.sum, call.softmaxSum);
  // It is reserved. torch_npu gives it room under capture, and passes it back as softmaxIn.
  if (isFilled(call.softmaxOut)) g.store(g.constant(0, call.softmaxOut.dtype()), call.softmaxOut);
}

void trainAttention(Graph& g, const TrainingGradientCall& call, DropoutSource source) {
  const Training training(g, call, source);
  requireBothOrNeither(call.softmaxMax, call.softmaxSum);
  requireOnlyWith(call.dqRopeOut, call.queryRope);
  requireOnlyWith(call.dkRopeOut, call.keyRope);
  requireOnlyWith(call.dpseOut, call.pse);
  requireOnlyWith(call.dsinkOut, call.sink);
  Attended forward;
  if (isFilled(call.attentionIn)) forward.out = training.loadLikeResult(call.attentionIn);
  if (isFilled(call.softmaxMax)) {
    forward.max = training.loadStatistic(call.softmaxMax);
    forward.sum = training.loadStatistic(call.softmaxSum);
  }
  const Value dy = dequantisedByBlocks(training.loadLikeResult(call.dy), call.dy, call.dScaleDy);
  const AttentionGradients gradients = attentionGradients(
      training.terms(), forward, dy, resultDType(call.outDtype, {&call.dqOut, &call.dkOut, &call.dvOut}),
      isFilled(call.dpseOut) ? training.biasGradient() : BiasGradient());
  training.storeJoined(gradients.query, call.dqOut, call.dqRopeOut);
  training.storeJoined(gradients.key, call.dkOut, call.dkRopeOut);
  training.layout().store(gradients.value, call.dvOut);
  if (isFilled(call.dpseOut)) training.storeBiasGradient(gradients.bias, call.dpseOut);
  if (!isFilled(call.dsinkOut)) return;
  require::sameShape(call.dsinkOut, call.sink);
  g.store(gradients.sinks, call.dsinkOut);
}

}  // namespace foothill::ops
