// What CreateOperation takes. docs/operators/atb.md has each operation's tensors, and the values that are refused.
#pragma once

#include "types.h"

namespace atb {
namespace infer {

enum InputLayout : int { TYPE_BSND, TYPE_BNSD };
enum QuantType : int { QUANT_UNDEFINED, QUANT_INT4, QUANT_INT8, QUANT_INT16, QUANT_FLOAT8, QUANT_FLOAT16 };
enum DynamicQuantType : int { DYNAMIC_QUANT_UNDEFINED, DYNAMIC_QUANT_SYMMETRIC, DYNAMIC_QUANT_ASYMMETRIC };

struct LinearParam {
  bool transposeA = false;
  bool transposeB = true;
  bool hasBias = true;
  aclDataType outDataType = ACL_DT_UNDEFINED;  // of a product of INT8
  bool enAccum = false;                        // adds the product to an F32 tensor
  uint8_t rsv[23] = {};
};

struct ElewiseParam {
  enum ElewiseType : int {
    ELEWISE_UNDEFINED,
    ELEWISE_CAST,
    ELEWISE_MULS,
    ELEWISE_COS,
    ELEWISE_SIN,
    ELEWISE_NEG,
    ELEWISE_QUANT,
    ELEWISE_LOGICAL_NOT,
    ELEWISE_ADD,
    ELEWISE_MUL,
    ELEWISE_REALDIV,
    ELEWISE_LOGICAL_AND,
    ELEWISE_LOGICAL_OR,
    ELEWISE_LESS,
    ELEWISE_GREATER,
    ELEWISE_SUB,
    ELEWISE_EQUAL,
    ELEWISE_QUANT_PER_CHANNEL,
    ELEWISE_DEQUANT_PER_CHANNEL,
    ELEWISE_DYNAMIC_QUANT,
    ELEWISE_TANH,
    ELEWISE_TYPE_MAX,
  };
  struct QuantParam {
    float inputScale = 1;
    bool asymmetric = false;
    int inputOffset = 0;
    uint8_t rsv[20] = {};
  };
  struct MulsParam {
    float varAttr = 0;
    uint8_t rsv[12] = {};
  };

  ElewiseType elewiseType = ELEWISE_UNDEFINED;
  QuantParam quantParam;
  MulsParam mulsParam;
  aclDataType outTensorType = ACL_DT_UNDEFINED;
  uint8_t rsv[8] = {};
};

struct RmsNormParam {
  enum RmsNormType : int { RMS_NORM_UNDEFINED, RMS_NORM_NORM, RMS_NORM_PRENORM, RMS_NORM_POSTNORM };
  enum PrecisionMode : int { HIGH_PRECISION_MODE, HIGH_PERFORMANCE_MODE };
  enum ModelType : int { LLAMA_MODEL, GEMMA_MODEL };
  struct NormParam {
    QuantType quantType = QUANT_UNDEFINED;
    float epsilon = 1e-5F;
    double layerNormEps = 1e-5;
    bool rstd = false;
    PrecisionMode precisionMode = HIGH_PRECISION_MODE;
    ModelType modelType = LLAMA_MODEL;
    DynamicQuantType dynamicQuantType = DYNAMIC_QUANT_UNDEFINED;
    uint8_t rsv[32] = {};
  };
  struct PreNormParam {
    QuantType quantType = QUANT_UNDEFINED;
    float epsilon = 1e-5F;
    bool hasBias = false;
    uint8_t rsv[23] = {};
  };
  using PostNormParam = PreNormParam;

  RmsNormType layerType = RMS_NORM_UNDEFINED;  // which of the three is read
  NormParam normParam;
  PreNormParam preNormParam;
  PostNormParam postNormParam;
  uint8_t rsv[8] = {};
};

struct GroupTopkParam {
  enum GroupMultiFlag : uint16_t { UNDEFINED, SUM_MULTI_MAX };

  int32_t groupNum = 1;
  int32_t k = 0;
  GroupMultiFlag groupMultiFlag = UNDEFINED;
  uint16_t n = 1;  // under SUM_MULTI_MAX, a group's score is the sum of its n largest
  uint8_t rsv[12] = {};
};

struct RopeParam {
  int32_t rotaryCoeff = 4;  // into how many parts a head is cut. Each two neighbouring parts turn together
  int32_t cosFormat = 0;
  uint8_t rsv[8] = {};
};

struct ReshapeAndCacheParam {
  enum CompressType : int { COMPRESS_TYPE_UNDEFINED, COMPRESS_TYPE_KVHEAD, COMPRESS_TYPE_KVHEAD_ROPE };
  enum KvCacheCfg : int { K_CACHE_V_CACHE, K_CACHE_V_BYPASS, K_CACHE_V_CACHE_NZ };

  CompressType compressType = COMPRESS_TYPE_UNDEFINED;
  KvCacheCfg kvCacheCfg = K_CACHE_V_CACHE;
  uint8_t rsv[16] = {};
};

struct PagedAttentionParam {
  enum MaskType : int {
    UNDEFINED,
    MASK_TYPE_NORM,
    MASK_TYPE_ALIBI,
    MASK_TYPE_SPEC,
    MASK_TYPE_MASK_FREE,
    MASK_TYPE_NORM_COMPRESS,
  };
  enum QuantType : int { TYPE_QUANT_UNDEFINED, TYPE_DEQUANT_FUSION, TYPE_QUANT_QKV_OFFLINE, TYPE_QUANT_QKV_ONLINE };
  enum CompressType : int {
    COMPRESS_TYPE_UNDEFINED,
    COMPRESS_TYPE_KVHEAD,
    COMPRESS_TYPE_KVHEAD_ROPE,
    COMPRESS_TYPE_MAX,
  };
  enum CalcType : int { CALC_TYPE_UNDEFINED, CALC_TYPE_SPEC };
  enum ScaleType : int { SCALE_TYPE_TOR, SCALE_TYPE_LOGN, SCALE_TYPE_MAX };

  int32_t headNum = 0;
  float qkScale = 1;
  int32_t kvHeadNum = 0;  // 0 means headNum
  MaskType maskType = UNDEFINED;
  bool batchRunStatusEnable = false;
  QuantType quantType = TYPE_QUANT_UNDEFINED;
  aclDataType outDataType = ACL_DT_UNDEFINED;  // for a query of INT8
  bool hasQuantOffset = false;
  CompressType compressType = COMPRESS_TYPE_UNDEFINED;
  CalcType calcType = CALC_TYPE_UNDEFINED;  // under CALC_TYPE_SPEC, a sequence may have several queries
  ScaleType scaleType = SCALE_TYPE_TOR;
  InputLayout inputLayout = TYPE_BSND;
  uint32_t mlaVHeadSize = 0;  // if positive, the values are the first so many elements of the keys
  uint8_t rsv[68] = {};
};

struct SelfAttentionParam {
  enum CalcType : int { UNDEFINED, ENCODER, DECODER, PA_ENCODER, PREFIX_ENCODER };
  enum KernelType : int { KERNELTYPE_DEFAULT, KERNELTYPE_HIGH_PRECISION, KERNELTYPE_EXP_M8V2 };
  enum ClampType : int { CLAMP_TYPE_UNDEFINED, CLAMP_TYPE_MIN_MAX };
  enum MaskType : int {
    MASK_TYPE_UNDEFINED,
    MASK_TYPE_NORM,
    MASK_TYPE_ALIBI,
    MASK_TYPE_NORM_COMPRESS,
    MASK_TYPE_ALIBI_COMPRESS,
    MASK_TYPE_ALIBI_COMPRESS_SQRT,
    MASK_TYPE_ALIBI_COMPRESS_LEFT_ALIGN,
    MASK_TYPE_SLIDING_WINDOW_NORM,
    MASK_TYPE_SLIDING_WINDOW_COMPRESS,
  };
  enum KvCacheCfg : int { K_CACHE_V_CACHE, K_BYPASS_V_BYPASS };
  enum ScaleType : int { SCALE_TYPE_TOR, SCALE_TYPE_LOGN, SCALE_TYPE_MAX };
  enum QuantType : int {
    TYPE_QUANT_UNDEFINED,
    TYPE_QUANT_UNQUANT = TYPE_QUANT_UNDEFINED,
    TYPE_DEQUANT_FUSION,
    TYPE_QUANT_QKV_OFFLINE,
    TYPE_QUANT_QKV_ONLINE,
  };
  enum CacheType : int8_t { CACHE_TYPE_NORM, CACHE_TYPE_SWA };

  QuantType quantType = TYPE_QUANT_UNQUANT;
  aclDataType outDataType = ACL_DT_UNDEFINED;
  int32_t headNum = 0;
  int32_t kvHeadNum = 0;  // 0 means headNum
  float qScale = 1;
  float qkScale = 1;
  bool batchRunStatusEnable = false;
  uint32_t isTriuMask = 0;  // no query sees a later key
  CalcType calcType = UNDEFINED;
  KernelType kernelType = KERNELTYPE_DEFAULT;
  ClampType clampType = CLAMP_TYPE_UNDEFINED;
  float clampMin = 0;
  float clampMax = 0;
  MaskType maskType = MASK_TYPE_UNDEFINED;
  KvCacheCfg kvcacheCfg = K_CACHE_V_CACHE;
  ScaleType scaleType = SCALE_TYPE_TOR;
  InputLayout inputLayout = TYPE_BSND;
  uint32_t mlaVHeadSize = 0;
  CacheType cacheType = CACHE_TYPE_NORM;
  uint32_t windowSize = 0;
  uint8_t rsv[64] = {};
};

}  // namespace infer
}  // namespace atb
