#pragma once
#include "aclnn_util.h"

// attentionOut = dropout(softmax((query key^T + realShift) * scaleValue)) value, over the keys that no mask hides.
ACLNN_PAIR(transformer, aclnnFlashAttentionScore, const aclTensor* query, const aclTensor* key, const aclTensor* value,
           const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional,
           const aclTensor* attenMaskOptional, const aclIntArray* prefixOptional, double scaleValue, double keepProb,
           int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout, int64_t innerPrecise,
           int64_t sparseMode, const aclTensor* softmaxMaxOut, const aclTensor* softmaxSumOut,
           const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);

// The same. With pseType 0, realShift is added after the scale.
ACLNN_PAIR(transformer, aclnnFlashAttentionScoreV2, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional,
           const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional, const aclIntArray* prefixOptional,
           const aclIntArray* qStartIdxOptional, const aclIntArray* kvStartIdxOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, int64_t pseType, const aclTensor* softmaxMaxOut,
           const aclTensor* softmaxSumOut, const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);

// The same. Without a dropMask, seed and offset make one.
ACLNN_PAIR(transformer, aclnnFlashAttentionScoreV4, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional,
           const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional, const aclTensor* queryRopeOptional,
           const aclTensor* keyRopeOptional, const aclTensor* dScaleQOptional, const aclTensor* dScaleKOptional,
           const aclTensor* dScaleVOptional, const aclTensor* sinkOptional, const aclIntArray* prefixOptional,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional,
           const aclIntArray* qStartIdxOptional, const aclIntArray* kvStartIdxOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, int64_t outDtype, int64_t pseType, char* softmaxOutLayout,
           int64_t seed, int64_t offset, const aclTensor* softmaxMaxOut, const aclTensor* softmaxSumOut,
           const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);
