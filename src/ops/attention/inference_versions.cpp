// The versions of attention for inference differ only in which parameters and layouts they have.
#include "ops/attention/inference_call.h"
#include "ops/attention/masks.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kByteCodes{DType::kI8};
constexpr DTypeSet kCacheCodes{DType::kI8, DType::kI4, DType::kI32};

constexpr Rules kInferenceRules{
    kAccumulated,
    {rule::sameDType("key value keySharedPrefix valueSharedPrefix"),
     rule::dtypes("pseShift", kSingleOrHalf),
     rule::dtypes("queryRope", {.any = kSingleOrHalf, .chips = kHalves}),
     rule::sameDType("queryRope keyRope"),
     rule::dtypes("attenMask", kMaskTypes),
     rule::dtypes("blockTable", {DType::kI32}),
     rule::dtypes("queryPaddingSize kvPaddingSize", {DType::kI64}),
     rule::dtypes("softmaxLse", kSingleOrHalf),
     rule::dtypes("learnableSink", {.any = kSingleOrHalf, .ascend910B = {DType::kBF16}}),
     rule::dtypes("deqScale1 deqScale2", {DType::kF32, DType::kU64}),
     rule::dtypes("quantScale1 dequantScaleQuery", {DType::kF32}),
     rule::dtypes("quantScale2 quantOffset2", {DType::kF32, DType::kBF16}),
     rule::dtypes("antiquantScale antiquantOffset keyAntiquantScale keyAntiquantOffset valueAntiquantScale "
                  "valueAntiquantOffset",
                  kSingleOrHalf),
     rule::absent("keyRopeAntiquantScale"),
     rule::range("numHeads", 1),
     rule::range("numHeads", 1, 256).on(k910B),
     rule::range("numKeyValueHeads blockSize", 0),
     rule::range("blockSize", 0, 1024).on(k910B),
     rule::range("innerPrecise", 0, 3),
     rule::range("antiquantMode", 0, 1),
     rule::range("keyAntiquantMode valueAntiquantMode", 0, 5),
     rule::oneOf("queryQuantMode", {0, 3}),
     rule::range("pseType qStartIdx kvStartIdx", 0, 0)}};

constexpr Rule kQueriesOrBytes =
    rule::dtypes("query", {.any = kSingleOrHalf | kByteCodes, .chips = kHalves | kByteCodes});
constexpr Rule kResultsOrBytes = rule::dtypes("attentionOut", kQueriesOrBytes.dtypes);
constexpr Rule kKeysOrCodes = rule::dtypes("key", {.any = kSingleOrHalf | kCacheCodes, .chips = kHalves | kCacheCodes});

constexpr ChipDTypes withByteFloats(const ChipDTypes& sets) {
  return {.any = sets.any | kFloat8, .ascend910B = sets.ascend910B, .ascend950 = sets.ascend950 | kFloat8};
}

constexpr Rules kEveryFusedInference{
    kAccumulated,
    {kQueriesOrBytes, rule::like(kInferenceRules), rule::oneOf("sparseMode", {0, 1, 2, 3, 4, 9}),
     rule::words("inputLayout",
                 "BSH BSND BNSD NSD SBH TND NTD BNSD_BSND BSH_BNSD BSND_BNSD BSH_NBSD BSND_NBSD BNSD_NBSD TND_NTD "
                 "NTD_TND")}};
constexpr Rules kFusedInference{kAccumulated, {kKeysOrCodes, kResultsOrBytes, rule::like(kEveryFusedInference)}};

}  // namespace

extern constexpr Rules aclnnFusedInferAttentionScoreV2Rules = kFusedInference;
void aclnnFusedInferAttentionScoreV2(Graph& g, const InferenceCall& call) { inferAttention(g, call); }

extern constexpr Rules aclnnFusedInferAttentionScoreV3Rules = kFusedInference;
void aclnnFusedInferAttentionScoreV3(Graph& g, const InferenceCall& call) { inferAttention(g, call); }

extern constexpr Rules aclnnFusedInferAttentionScoreV4Rules = kFusedInference;
void aclnnFusedInferAttentionScoreV4(Graph& g, const InferenceCall& call) { inferAttention(g, call); }

extern constexpr Rules aclnnFusedInferAttentionScoreV5Rules{
    kAccumulated,
    {rule::dtypes("key", withByteFloats(kKeysOrCodes.dtypes)),
     rule::dtypes("attentionOut", withByteFloats(kResultsOrBytes.dtypes)), rule::like(kEveryFusedInference)}};
void aclnnFusedInferAttentionScoreV5(Graph& g, const InferenceCall& call) { inferAttention(g, call); }

extern constexpr Rules aclnnPromptFlashAttentionV3Rules{
    kAccumulated,
    {kQueriesOrBytes, rule::sameDType("query key"), kResultsOrBytes, rule::like(kInferenceRules),
     rule::range("sparseMode", kMaskAndBand, kBandFromLast),
     rule::words("inputLayout", "BSH BSND BNSD NSD TND BNSD_BSND")}};
void aclnnPromptFlashAttentionV3(Graph& g, const InferenceCall& call) {
  inferAttention(g, call, InferenceStage::kPrompt);
}

extern constexpr Rules aclnnIncreFlashAttentionV4Rules{
    kAccumulated,
    {kQueriesOrBytes, kKeysOrCodes, kResultsOrBytes, rule::like(kInferenceRules),
     rule::words("inputLayout", "BSH BSND BNSD")}};
void aclnnIncreFlashAttentionV4(Graph& g, const InferenceCall& call) {
  inferAttention(g, call, InferenceStage::kDecoding);
}

}  // namespace foothill::ops
