// Attention for training. Its forms differ only in which options they have.
#include <optional>

#include "math/random.h"
#include "ops/attention/heads.h"

namespace foothill::ops {
namespace {

// PyTorch's wheel passes an empty tensor for one that it does not have or want.
bool isFilled(OptionalInput x) { return x && !x.empty(); }

struct FlashOptions {
  OptionalInput pse;
  OptionalInput dropMask;
  OptionalInput attenMask;
  double scale;
  double keepProb;
  int64_t preTokens;
  int64_t nextTokens;
  int64_t heads;
  Text layout;
  int64_t sparseMode;
  int64_t pseType = 1;
  std::optional<std::pair<int64_t, int64_t>> seedAndOffset = {};
};

class FlashAttention {
 public:
  FlashAttention(Graph& g, Input query, Input key, Input value, const FlashOptions& options)
      : g_(g), options_(options), layout_(options.layout) {
    require::within("headNum", options.heads, 1);
    require::within("pseType", options.pseType, 0, 1);
    if (!(options.keepProb >= 0 && options.keepProb <= 1)) {
      refuse("keepProb is {}, but must be from 0 to 1", options.keepProb);
    }
    scoring_.query = layout_.load(g, query, options.heads);
    const int64_t groups = layout_.headsOf(key, scoring_.query.extent(3));
    scoring_.key = layout_.load(g, key, groups);
    value_ = layout_.load(g, value, groups);
    requireAttendable(scoring_.query, scoring_.key, value_);

    scoring_.scale = options.scale;
    if (isFilled(options.pse)) {
      require::dtypeIn(kSingleOrHalf, options.pse);
      require::broadcastable(options.pse, scoring_.shape());
      scoring_.bias = scaledAsPse(g.load(options.pse));
    }
    const bool masked = isFilled(options.attenMask);
    if (masked) require::dtypeIn(kMaskTypes, options.attenMask);
    applySparseMode(scoring_, masked ? g.strided(options.attenMask) : Value(), options.sparseMode, options.preTokens,
                    options.nextTokens);
    if (options.keepProb < 1) dropout_ = {keptWeights(), options.keepProb > 0 ? 1 / options.keepProb : 0};
  }

  void storeResults(Output softmaxMax, Output softmaxSum, Output out) const {
    const Attended result = attention(scoring_, value_, dropout_);
    layout_.store(result.out, out);
    for (const auto& [statistic, target] : {std::pair(result.max, &softmaxMax), std::pair(result.sum, &softmaxSum)}) {
      requireStatistic(*target);
      g_.store(statistic, *target);
    }
  }

  void storeGradients(Input dy, OptionalInput softmaxMax, OptionalInput softmaxSum, OptionalInput out, Output dq,
                      Output dk, Output dv, OptionalOutput dpse) const {
    Attended forward;
    if (isFilled(out)) forward.out = loadLikeResult(out);
    if (isFilled(softmaxMax) && isFilled(softmaxSum)) {
      requireStatistic(softmaxMax);
      requireStatistic(softmaxSum);
      forward.max = slice(g_.strided(softmaxMax), -1, 0, 1);
      forward.sum = slice(g_.strided(softmaxSum), -1, 0, 1);
    }
    const AttentionGradients gradients = attentionGradients(scoring_, value_, dropout_, forward, loadLikeResult(dy));
    layout_.store(gradients.query, dq);
    layout_.store(gradients.key, dk);
    layout_.store(gradients.value, dv);
    if (!scoring_.bias || !isFilled(dpse)) return;
    require::dtypeIn(kSingleOrHalf, dpse);
    require::sameShape(dpse, options_.pse);
    g_.store(scaledAsPse(sumTo(gradients.bias, dpse.shape())), dpse);
  }

 private:
  Value scaledAsPse(Value x) const { return options_.pseType == 1 ? wide(x) * options_.scale : x; }

  Value keptWeights() const {
    const Shape scores = scoring_.shape();
    if (OptionalInput mask = options_.dropMask; isFilled(mask)) {
      require::dtypeIn({DType::kU8}, mask);
      if (mask.count() <= (elementCount(scores) - 1) / 8) {
        refuse("{} has {} bytes, but needs a bit for each score of {}", mask.name(), mask.count(), Dims(scores));
      }
      return unpackMask(g_.load(mask), scores);
    }
    if (!options_.seedAndOffset) refuse("keepProb is {}, but there is no dropMaskOptional", options_.keepProb);
    return keepMask(g_, scores, options_.keepProb, options_.seedAndOffset->first, options_.seedAndOffset->second);
  }

  // Each row's number stands eight times.
  void requireStatistic(Input x) const {
    require::dtypeIn({DType::kF32}, x);
    require::shapeIs(x, spliced(scoring_.shape(), 3, Shape{8}));
  }

  Value loadLikeResult(Input x) const {
    const Value heads = layout_.load(g_, x, options_.heads);
    const Shape wanted = spliced(scoring_.shape(), 3, Shape{value_.extent(3)});
    if (heads.shape() != wanted) {
      refuse("{} is {} as [B, N, S, D], but must be {}", x.name(), heads.shape(), Dims(wanted));
    }
    return heads;
  }

  Graph& g_;
  FlashOptions options_;
  HeadLayout layout_;
  Scoring scoring_;
  Value value_;
  WeightDropout dropout_;
};

// Offsets of a sequence that is split between devices, and lengths of sequences that are packed together.
void requireOnlyZeros(std::initializer_list<const NamedArray<int64_t>*> unsupported) {
  for (const auto* array : unsupported) {
    for (const int64_t number : *array) {
      if (number != 0) refuse("{} holds {}, but Foothill does not support it", array->name(), number);
    }
  }
}

}  // namespace

void aclnnFlashAttentionScore(Graph& g, Input query, Input key, Input value, OptionalInput pse, OptionalInput dropMask,
                              OptionalInput paddingMask, OptionalInput attenMask, OptionalIntArray /*prefix*/,
                              double scale, double keepProb, int64_t preTokens, int64_t nextTokens, int64_t heads,
                              Text layout, int64_t /*innerPrecise*/, int64_t sparseMode, Output softmaxMax,
                              Output softmaxSum, OptionalOutput /*softmaxOut*/, Output out) {
  requireAbsent({&paddingMask});
  FlashAttention(g, query, key, value,
                 {pse, dropMask, attenMask, scale, keepProb, preTokens, nextTokens, heads, layout, sparseMode})
      .storeResults(softmaxMax, softmaxSum, out);
}

void aclnnFlashAttentionScoreV2(Graph& g, Input query, Input key, Input value, OptionalInput pse,
                                OptionalInput dropMask, OptionalInput paddingMask, OptionalInput attenMask,
                                OptionalIntArray /*prefix*/, OptionalIntArray queryStart, OptionalIntArray keyStart,
                                double scale, double keepProb, int64_t preTokens, int64_t nextTokens, int64_t heads,
                                Text layout, int64_t /*innerPrecise*/, int64_t sparseMode, int64_t pseType,
                                Output softmaxMax, Output softmaxSum, OptionalOutput /*softmaxOut*/, Output out) {
  requireAbsent({&paddingMask});
  requireOnlyZeros({&queryStart, &keyStart});
  FlashAttention(g, query, key, value,
                 {pse, dropMask, attenMask, scale, keepProb, preTokens, nextTokens, heads, layout, sparseMode, pseType})
      .storeResults(softmaxMax, softmaxSum, out);
}

void aclnnFlashAttentionScoreV4(Graph& g, Input query, Input key, Input value, OptionalInput pse,
                                OptionalInput dropMask, OptionalInput paddingMask, OptionalInput attenMask,
                                OptionalInput queryRope, OptionalInput keyRope, OptionalInput queryScale,
                                OptionalInput keyScale, OptionalInput valueScale, OptionalInput sink,
                                OptionalIntArray /*prefix*/, OptionalIntArray queryLengths, OptionalIntArray keyLengths,
                                OptionalIntArray queryStart, OptionalIntArray keyStart, double scale, double keepProb,
                                int64_t preTokens, int64_t nextTokens, int64_t heads, Text layout,
                                int64_t /*innerPrecise*/, int64_t sparseMode, int64_t /*outDtype*/, int64_t pseType,
                                OptionalText /*softmaxOutLayout*/, int64_t seed, int64_t offset, Output softmaxMax,
                                Output softmaxSum, OptionalOutput /*softmaxOut*/, Output out) {
  requireAbsent({&paddingMask, &queryRope, &keyRope, &queryScale, &keyScale, &valueScale, &sink});
  requireOnlyZeros({&queryLengths, &keyLengths, &queryStart, &keyStart});
  FlashAttention(g, query, key, value,
                 {pse, dropMask, attenMask, scale, keepProb, preTokens, nextTokens, heads, layout, sparseMode, pseType,
                  std::pair(seed, offset)})
      .storeResults(softmaxMax, softmaxSum, out);
}

void aclnnFlashAttentionScoreGrad(Graph& g, Input query, Input key, Input value, Input dy, OptionalInput pse,
                                  OptionalInput dropMask, OptionalInput paddingMask, OptionalInput attenMask,
                                  OptionalInput softmaxMax, OptionalInput softmaxSum, OptionalInput /*softmaxIn*/,
                                  OptionalInput out, OptionalIntArray /*prefix*/, double scale, double keepProb,
                                  int64_t preTokens, int64_t nextTokens, int64_t heads, Text layout,
                                  int64_t /*innerPrecise*/, int64_t sparseMode, Output dq, Output dk, Output dv,
                                  OptionalOutput dpse) {
  requireAbsent({&paddingMask});
  FlashAttention(g, query, key, value,
                 {pse, dropMask, attenMask, scale, keepProb, preTokens, nextTokens, heads, layout, sparseMode})
      .storeGradients(dy, softmaxMax, softmaxSum, out, dq, dk, dv, dpse);
}

void aclnnFlashAttentionScoreGradV2(Graph& g, Input query, Input key, Input value, Input dy, OptionalInput pse,
                                    OptionalInput dropMask, OptionalInput paddingMask, OptionalInput attenMask,
                                    OptionalInput softmaxMax, OptionalInput softmaxSum, OptionalInput /*softmaxIn*/,
                                    OptionalInput out, OptionalIntArray /*prefix*/, OptionalIntArray queryStart,
                                    OptionalIntArray keyStart, double scale, double keepProb, int64_t preTokens,
                                    int64_t nextTokens, int64_t heads, Text layout, int64_t /*innerPrecise*/,
                                    int64_t sparseMode, int64_t pseType, Output dq, Output dk, Output dv,
                                    OptionalOutput dpse) {
  requireAbsent({&paddingMask});
  requireOnlyZeros({&queryStart, &keyStart});
  FlashAttention(g, query, key, value,
                 {pse, dropMask, attenMask, scale, keepProb, preTokens, nextTokens, heads, layout, sparseMode, pseType})
      .storeGradients(dy, softmaxMax, softmaxSum, out, dq, dk, dv, dpse);
}

void aclnnFlashAttentionScoreGradV4(
    Graph& g, Input query, Input key, Input value, Input dy, OptionalInput pse, OptionalInput dropMask,
    OptionalInput paddingMask, OptionalInput attenMask, OptionalInput softmaxMax, OptionalInput softmaxSum,
    OptionalInput /*softmaxIn*/, OptionalInput out, OptionalInput sink, OptionalInput queryRope, OptionalInput keyRope,
    OptionalInput queryScale, OptionalInput keyScale, OptionalInput valueScale, OptionalInput dyScale,
    OptionalInput outScale, OptionalIntArray /*prefix*/, OptionalIntArray queryLengths, OptionalIntArray keyLengths,
    OptionalIntArray queryStart, OptionalIntArray keyStart, double scale, double keepProb, int64_t preTokens,
    int64_t nextTokens, int64_t heads, Text layout, OptionalText /*softmaxInLayout*/, int64_t /*innerPrecise*/,
    int64_t sparseMode, int64_t pseType, int64_t seed, int64_t offset, int64_t /*outDtype*/, Output dq, Output dk,
    Output dv, OptionalOutput /*dqRope*/, OptionalOutput /*dkRope*/, OptionalOutput dpse, OptionalOutput /*dsink*/) {
  requireAbsent({&paddingMask, &sink, &queryRope, &keyRope, &queryScale, &keyScale, &valueScale, &dyScale, &outScale});
  requireOnlyZeros({&queryLengths, &keyLengths, &queryStart, &keyStart});
  FlashAttention(g, query, key, value,
                 {pse, dropMask, attenMask, scale, keepProb, preTokens, nextTokens, heads, layout, sparseMode, pseType,
                  std::pair(seed, offset)})
      .storeGradients(dy, softmaxMax, softmaxSum, out, dq, dk, dv, dpse);
}

}  // namespace foothill::ops
