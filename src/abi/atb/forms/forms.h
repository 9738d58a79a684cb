#pragma once

#include <atb/infer_op_params.h>

#include "abi/atb/form.h"

// Each refuses the parameters that Foothill does not serve.
namespace foothill::abi::forms {

namespace infer = atb::infer;

Form formOf(const infer::LinearParam& param);
Form formOf(const infer::ElewiseParam& param);
Form formOf(const infer::RmsNormParam& param);
Form formOf(const infer::GroupTopkParam& param);
Form formOf(const infer::RopeParam& param);
Form formOf(const infer::ReshapeAndCacheParam& param);
Form formOf(const infer::PagedAttentionParam& param);
Form formOf(const infer::SelfAttentionParam& param);

// The other parameters of the operations that have C names. Their forms have a port for each tensor, in its order.

struct CacheLoadParam {
  int8_t kvCacheCfg;
  bool isSeqLensCumsumMode;
  bool hasSeqStarts;
};
Form formOf(const CacheLoadParam& param);

struct GatingParam {
  uint32_t groupNum;
  uint32_t groupTopk;
  uint32_t n;
  uint32_t k;
  int activationType;
  bool isNorm;
  float scale;
  bool enableExpertMapping;
};
Form formOf(const GatingParam& param);

struct PrefixEncoderParam {
  int maskType;
  int32_t headNum;
  int32_t kvHeadNum;
  float qkScale;
};
Form formOf(const PrefixEncoderParam& param);

struct LatentAttentionParam {
  int32_t headNum;
  float qkScale;
  int32_t kvHeadNum;
  int maskType;
  int calcType;
  uint8_t cacheMode;
};
Form formOf(const LatentAttentionParam& param);

struct RingAttentionParam {
  int32_t headNum;
  int32_t kvHeadNum;
  float qkScale;
  int kernelType;
  int maskType;
  int inputLayout;
  int calcType;
};
Form formOf(const RingAttentionParam& param);

struct LatentPrologParam {
  uint32_t wdqDim;
  uint32_t qRopeDim;
  uint32_t kRopeDim;
  float epsilon;
  uint32_t qRotaryCoeff;
  uint32_t kRotaryCoeff;
  bool transposeWdq;
  bool transposeWuq;
  bool transposeWuk;
  uint8_t cacheMode;
  uint16_t quantMode;
};
Form formOf(const LatentPrologParam& param);

// The values of cacheMode. A cache in pieces is [blocks, pieces, slots, 32 bytes].
enum LatentCacheMode : uint8_t { kLatentBySlot = 1, kLatentCodesInPieces, kLatentInPieces };

}  // namespace foothill::abi::forms
