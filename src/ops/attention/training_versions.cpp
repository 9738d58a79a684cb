// The versions of attention for training differ only in which parameters and layouts they have.
#include "ops/attention/masks.h"
#include "ops/attention/training_call.h"

namespace foothill::ops {
namespace {

constexpr Rules kTrainingRules{
    kAccumulated,
    {rule::dtypes("query pse sink dy attentionIn softmaxOut softmaxIn", kSingleOrHalf),
     rule::sameDType("query key value queryRope keyRope"),
     rule::dtypes("attentionOut dqOut dkOut dvOut dqRopeOut dkRopeOut dpseOut dsinkOut", kSingleOrHalf),
     rule::sameDType("query pse dy attentionIn attentionOut dqOut dkOut dvOut").on(kChips),
     rule::dtypes("softmaxMax softmaxSum", {DType::kF32}), rule::dtypes("dropMask", {DType::kU8}),
     rule::dtypes("attenMask", {.any = kMaskTypes, .chips = {DType::kBool, DType::kU8}}),
     rule::absent("paddingMask dScaleQ dScaleK dScaleV dScaleDy dScaleO"), rule::range("headNum", 1),
     rule::range("keepProb", 0, 1), rule::range("innerPrecise", 0, 3), rule::range("pseType outDtype", 0, 1),
     rule::range("qStartIdx kvStartIdx", 0, 0), rule::words("softmaxLayout", "same_as_input")}};

constexpr Rules kPaddedTraining{kAccumulated,
                                {rule::like(kTrainingRules), rule::words("inputLayout", "BNSD BSND BSH SBH"),
                                 rule::extent("query", -1, 0, kLargestTrainingHead).atRank(4).on(kChips),
                                 rule::range("sparseMode", kMaskAndBand, kPrefixCompressed)}};
constexpr Rules kPackedTraining{kAccumulated,
                                {rule::like(kTrainingRules), rule::words("inputLayout", "TND"),
                                 rule::extent("query", -1, 0, kLargestTrainingHead).on(kChips),
                                 rule::oneOf("sparseMode", {0, 1, 2, 3, 4, 6, 7, 8})}};
constexpr Rules kAnyTraining{kAccumulated,
                             {rule::like(kTrainingRules), rule::words("inputLayout", "BNSD BSND BSH SBH TND"),
                              rule::extent("query", -1, 0, kLargestTrainingHead).atRank(4).on(kChips),
                              rule::range("sparseMode", kMaskAndBand, kBandInFirstSequence)}};

constexpr Rules kQuantisedTraining{
    kAccumulated,
    {rule::dtypes("query", kFloat8), rule::sameDType("query key value dy"),
     rule::dtypes("attentionIn attentionOut softmaxOut dqOut dkOut dvOut", {.any = kSingleOrHalf, .chips = kHalves}),
     rule::dtypes("dScaleQ dScaleK dScaleV dScaleDy pScale dsScale softmaxMax softmaxSum", {DType::kF32}),
     rule::absent("attenMask"), rule::range("headNum", 1), rule::range("outDtype", 0, 1),
     rule::range("sparseMode", 0, 0), rule::words("inputLayout", "BNSD BSND BSH SBH")},
    k910B};

}  // namespace

extern constexpr Rules aclnnFlashAttentionScoreRules = kPaddedTraining;
void aclnnFlashAttentionScore(Graph& g, const TrainingCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionScoreV2Rules = kPaddedTraining;
void aclnnFlashAttentionScoreV2(Graph& g, const TrainingCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionScoreV3Rules = kPaddedTraining;
void aclnnFlashAttentionScoreV3(Graph& g, const TrainingCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionScoreV4Rules = kAnyTraining;
void aclnnFlashAttentionScoreV4(Graph& g, const TrainingCall& call) {
  trainAttention(g, call, DropoutSource::kMaskOrSeed);
}

extern constexpr Rules aclnnFlashAttentionVarLenScoreRules = kPackedTraining;
void aclnnFlashAttentionVarLenScore(Graph& g, const TrainingCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionVarLenScoreV2Rules = kPackedTraining;
void aclnnFlashAttentionVarLenScoreV2(Graph& g, const TrainingCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionVarLenScoreV3Rules = kPackedTraining;
void aclnnFlashAttentionVarLenScoreV3(Graph& g, const TrainingCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionVarLenScoreV4Rules = kPackedTraining;
void aclnnFlashAttentionVarLenScoreV4(Graph& g, const TrainingCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionVarLenScoreV5Rules = kPackedTraining;
void aclnnFlashAttentionVarLenScoreV5(Graph& g, const TrainingCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionScoreGradRules = kPaddedTraining;
void aclnnFlashAttentionScoreGrad(Graph& g, const TrainingGradientCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionScoreGradV2Rules = kPaddedTraining;
void aclnnFlashAttentionScoreGradV2(Graph& g, const TrainingGradientCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionScoreGradV3Rules = kPaddedTraining;
void aclnnFlashAttentionScoreGradV3(Graph& g, const TrainingGradientCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionScoreGradV4Rules = kAnyTraining;
void aclnnFlashAttentionScoreGradV4(Graph& g, const TrainingGradientCall& call) {
  trainAttention(g, call, DropoutSource::kMaskOrSeed);
}

extern constexpr Rules aclnnFlashAttentionUnpaddingScoreGradRules = kPackedTraining;
void aclnnFlashAttentionUnpaddingScoreGrad(Graph& g, const TrainingGradientCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionUnpaddingScoreGradV2Rules = kPackedTraining;
void aclnnFlashAttentionUnpaddingScoreGradV2(Graph& g, const TrainingGradientCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionUnpaddingScoreGradV3Rules = kPackedTraining;
void aclnnFlashAttentionUnpaddingScoreGradV3(Graph& g, const TrainingGradientCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionUnpaddingScoreGradV4Rules = kPackedTraining;
void aclnnFlashAttentionUnpaddingScoreGradV4(Graph& g, const TrainingGradientCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnFlashAttentionUnpaddingScoreGradV5Rules = kPackedTraining;
void aclnnFlashAttentionUnpaddingScoreGradV5(Graph& g, const TrainingGradientCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnQuantFlashAttentionScoreRules = kQuantisedTraining;
void aclnnQuantFlashAttentionScore(Graph& g, const TrainingCall& call) { trainAttention(g, call); }

extern constexpr Rules aclnnQuantFlashAttentionScoreGradRules = kQuantisedTraining;
void aclnnQuantFlashAttentionScoreGrad(Graph& g, const TrainingGradientCall& call) { trainAttention(g, call); }

}  // namespace foothill::ops
