// The parameters of the five operations of attention, as options and ports of the one definition.
#include "abi/atb/forms/attention.h"
#include "abi/atb/forms/forms.h"

namespace foothill::abi::forms {
namespace {

using Paged = infer::PagedAttentionParam;
using Self = infer::SelfAttentionParam;

constexpr int kCausalWithoutMask = 9;

void setSelfMask(int maskType, AttentionOptions& options) {
  const auto set = [&](Masking masking, bool isCausal) {
    options.masking = masking;
    if (isCausal) options.causal = Causal::kFromLast;
  };
  switch (maskType) {
    case Self::MASK_TYPE_NORM:
      return set(Masking::kAddedOrSet, false);
    case Self::MASK_TYPE_ALIBI:
      return set(Masking::kByHead, false);
    case Self::MASK_TYPE_NORM_COMPRESS:
      return set(Masking::kTriangle, true);
    case Self::MASK_TYPE_ALIBI_COMPRESS:
    case Self::MASK_TYPE_ALIBI_COMPRESS_LEFT_ALIGN:  // It adds the same to all the scores of a query.
      return set(Masking::kDistances, true);
    case Self::MASK_TYPE_ALIBI_COMPRESS_SQRT:
      return set(Masking::kRootsOfDistances, true);
    case Self::MASK_TYPE_SLIDING_WINDOW_NORM:
      return set(Masking::kAddedOrSet, true);
    case Self::MASK_TYPE_SLIDING_WINDOW_COMPRESS:
    case kCausalWithoutMask:
      return set(Masking::kNone, true);
    default:
      return;
  }
}

bool takesSlopes(const AttentionOptions& options) {
  return options.masking == Masking::kDistances || options.masking == Masking::kRootsOfDistances;
}

void requireServed(const Paged& param) {
  requireZeros("rsv", param.rsv);
  requireField("batchRunStatusEnable", param.batchRunStatusEnable, {0});
  requireField("compressType", param.compressType, {Paged::COMPRESS_TYPE_UNDEFINED});
  requireField("scaleType", param.scaleType, {Paged::SCALE_TYPE_TOR});
  requireField("inputLayout", param.inputLayout, {infer::TYPE_BSND});
  requireField("calcType", param.calcType, {Paged::CALC_TYPE_UNDEFINED, Paged::CALC_TYPE_SPEC});
  if (param.calcType == Paged::CALC_TYPE_SPEC) {
    requireField("maskType", param.maskType, {Paged::UNDEFINED, Paged::MASK_TYPE_SPEC, Paged::MASK_TYPE_NORM_COMPRESS});
    requireField("quantType", param.quantType, {Paged::TYPE_QUANT_UNDEFINED});
  } else {
    requireField("maskType", param.maskType, {Paged::UNDEFINED, Paged::MASK_TYPE_NORM, Paged::MASK_TYPE_ALIBI});
    requireField("quantType", param.quantType,
                 {Paged::TYPE_QUANT_UNDEFINED, Paged::TYPE_DEQUANT_FUSION, Paged::TYPE_QUANT_QKV_ONLINE});
  }
  if (param.quantType != Paged::TYPE_DEQUANT_FUSION) requireField("hasQuantOffset", param.hasQuantOffset, {0});
  // Beside a floating query, torch_npu's callers must name some type too. The result then has the query's.
  requireField("outDataType", param.outDataType, {ACL_DT_UNDEFINED, ACL_FLOAT16, ACL_BF16});
  if (param.quantType == Paged::TYPE_QUANT_QKV_ONLINE) {
    requireField("outDataType", param.outDataType, {ACL_FLOAT16, ACL_BF16});
  }
}

// Every kernelType accumulates in F32.
void requireServed(const Self& param) {
  requireZeros("rsv", param.rsv);
  requireField("calcType", param.calcType, {Self::PA_ENCODER, Self::PREFIX_ENCODER});
  requireField("kernelType", param.kernelType,
               {Self::KERNELTYPE_DEFAULT, Self::KERNELTYPE_HIGH_PRECISION, Self::KERNELTYPE_EXP_M8V2});
  requireField("quantType", param.quantType, {Self::TYPE_QUANT_UNQUANT});
  requireField("outDataType", param.outDataType, {ACL_DT_UNDEFINED});
  requireField("batchRunStatusEnable", param.batchRunStatusEnable, {0});
  requireField("clampType", param.clampType, {Self::CLAMP_TYPE_UNDEFINED});
  requireField("kvcacheCfg", param.kvcacheCfg, {Self::K_CACHE_V_CACHE});
  requireField("scaleType", param.scaleType, {Self::SCALE_TYPE_TOR});
  requireField("inputLayout", param.inputLayout, {infer::TYPE_BSND});
  requireField("cacheType", param.cacheType, {Self::CACHE_TYPE_NORM});
  if (param.qScale != 1) refuse("qScale is {}, but these calcTypes take only 1", param.qScale);
  ops::require::within("maskType", std::bit_cast<int32_t>(param.maskType), 0, Self::MASK_TYPE_SLIDING_WINDOW_COMPRESS);
  if (param.calcType == Self::PREFIX_ENCODER) {
    requireField("maskType", param.maskType,
                 {Self::MASK_TYPE_NORM_COMPRESS, Self::MASK_TYPE_ALIBI_COMPRESS, Self::MASK_TYPE_ALIBI_COMPRESS_SQRT});
  }
  ops::require::within("isTriuMask", param.isTriuMask, 0, param.maskType == Self::MASK_TYPE_UNDEFINED ? 0 : 1);
  const bool slides = param.maskType >= Self::MASK_TYPE_SLIDING_WINDOW_NORM;
  ops::require::within("windowSize", param.windowSize, slides ? 1 : 0, slides ? UINT32_MAX : 0);
}

}  // namespace

Form formOf(const Paged& param) {
  requireServed(param);
  constexpr Masking kMaskings[] = {Masking::kNone,    Masking::kBySequence, Masking::kByHead,
                                   Masking::kByToken, Masking::kNone,       Masking::kTriangle};
  const Masking masking = kMaskings[param.maskType];
  const bool queryHasCodes = param.quantType == Paged::TYPE_QUANT_QKV_ONLINE;
  Form form = attentionForm("PagedAttentionOperation",
                            {.heads = param.headNum,
                             .groups = param.kvHeadNum,
                             .scale = param.qkScale,
                             .masking = masking,
                             .causal = masking == Masking::kTriangle ? Causal::kFromLast : Causal::kNo,
                             .valueSize = param.mlaVHeadSize,
                             .resultOfCodes = queryHasCodes ? param.outDataType : ACL_DT_UNDEFINED,
                             .isUpdated = 1});
  form.inputs = {"query", "key"};
  form.takeIf(param.mlaVHeadSize == 0, {"value"});
  form.inputs.insert(form.inputs.end(), {"blockTables", {"contextLens", Port::kLengths}});
  form.takeIf(masking != Masking::kNone, {"mask"});
  form.takeIf(param.hasQuantOffset, {"kDescale", "kOffset", "vDescale", "vOffset"});
  form.takeIf(!param.hasQuantOffset && param.quantType != Paged::TYPE_QUANT_UNDEFINED, {"kDescale", "vDescale"});
  form.takeIf(param.calcType == Paged::CALC_TYPE_SPEC, {{"qSeqLens", Port::kLengths}});
  form.outputs = {"out"};
  return form;
}

Form formOf(const Self& param) {
  requireServed(param);
  AttentionOptions options{.heads = param.headNum,
                           .groups = param.kvHeadNum,
                           .scale = param.qkScale,
                           .causal = param.isTriuMask != 0 ? Causal::kFromLast : Causal::kNo,
                           .window = param.windowSize,
                           .valueSize = param.mlaVHeadSize};
  setSelfMask(param.maskType, options);
  const bool isPaged = param.calcType == Self::PREFIX_ENCODER;
  Form form = attentionForm("SelfAttentionOperation", options);
  form.inputs = {"query", "key"};
  form.takeIf(param.mlaVHeadSize == 0, {"value"});
  form.takeIf(isPaged, {"blockTables"});
  form.takeIf(param.maskType != Self::MASK_TYPE_UNDEFINED, {readIf(options.masking != Masking::kNone, "mask")});
  form.takeIf(isPaged, {{"qSeqLens", Port::kLengths}, {"contextLens", Port::kLengths}});
  form.takeIf(!isPaged, {{"seqLens", Port::kLengths}});
  form.takeIf(takesSlopes(options), {"slopes"});
  form.outputs = {"out"};
  return form;
}

Form formOf(const PrefixEncoderParam& param) {
  requireField("maskType", param.maskType,
               {Self::MASK_TYPE_NORM_COMPRESS, Self::MASK_TYPE_ALIBI_COMPRESS, Self::MASK_TYPE_ALIBI_COMPRESS_SQRT,
                kCausalWithoutMask});
  AttentionOptions options{.heads = param.headNum, .groups = param.kvHeadNum, .scale = param.qkScale};
  setSelfMask(param.maskType, options);
  Form form = attentionForm("AtbSelfAttentionPrefixEncoder", options);
  form.inputs = {"query",
                 "key",
                 "value",
                 "blockTables",
                 readIf(options.masking != Masking::kNone, "mask"),
                 {"qSeqLens", Port::kLengths},
                 {"contextLens", Port::kLengths},
                 readIf(takesSlopes(options), "slopes")};
  form.outputs = {"out"};
  return form;
}

Form formOf(const LatentAttentionParam& param) {
  constexpr int kSpeculates = 1, kGivesLse = 2;
  requireField("maskType", param.maskType, {0, kSpeculates});
  requireField("calcType", param.calcType, {0, kSpeculates, kGivesLse});
  requireField("cacheMode", param.cacheMode, {kLatentBySlot, kLatentCodesInPieces, kLatentInPieces});
  const bool hasCodes = param.cacheMode == kLatentCodesInPieces, hasMask = param.maskType == kSpeculates;
  Form form = attentionForm("AtbMLA", {.heads = param.headNum,
                                       .groups = param.kvHeadNum,
                                       .scale = param.qkScale,
                                       .masking = hasMask ? Masking::kByToken : Masking::kNone,
                                       .inPieces = param.cacheMode != kLatentBySlot,
                                       .isUpdated = 1});
  form.inputs = {"query",
                 "queryRope",
                 "key",
                 "keyRope",
                 "blockTables",
                 {"contextLens", Port::kLengths},
                 readIf(hasMask, "mask"),
                 readIf(param.calcType == kSpeculates, "qSeqLens", Port::kLengths),
                 readIf(hasCodes, "kDescale"),
                 readIf(hasCodes, "vDescale")};
  form.outputs = {"out", {"lse", param.calcType == kGivesLse ? Port::kTensor : Port::kOptional}};
  return form;
}

Form formOf(const RingAttentionParam& param) {
  requireField("kernelType", param.kernelType, {Self::KERNELTYPE_DEFAULT, Self::KERNELTYPE_HIGH_PRECISION});
  requireField("maskType", param.maskType, {0, 1});
  requireField("inputLayout", param.inputLayout, {infer::TYPE_BSND});
  requireField("calcType", param.calcType, {0, 1});
  const bool hasMask = param.maskType == 1, joins = param.calcType == 0;
  Form form = attentionForm("AtbRingMLA", {.heads = param.headNum,
                                           .groups = param.kvHeadNum,
                                           .scale = param.qkScale,
                                           .masking = hasMask ? Masking::kTriangle : Masking::kNone,
                                           .causal = hasMask ? Causal::kFromFirst : Causal::kNo,
                                           .lseByHead = 1});
  form.inputs = {"query",
                 "queryRope",
                 "key",
                 "keyRope",
                 "value",
                 readIf(hasMask, "mask"),
                 {"seqLens", Port::kLengths},
                 readIf(joins, "prevOut"),
                 readIf(joins, "prevLse")};
  form.outputs = {"out", "lse"};
  return form;
}

}  // namespace foothill::abi::forms
