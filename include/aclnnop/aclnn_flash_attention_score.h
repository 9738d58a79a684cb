#pragma once
#include "aclnn_util.h"

// attentionOut = dropout(softmax((query key^T + realShift) * scaleValue)) value, over the keys that no mask hides.
ACLNN_PAIR(transformer, aclnnFlashAttentionScore, const aclTensor* query, const aclTensor* key, const aclTensor* value,
           const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional,
           const aclTensor* attenMaskOptional, const aclIntArray* prefixOptional, double scaleValue, double keepProb,
           int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout, int64_t innerPrecise,
           int64_t sparseMode, const aclTensor* softmaxMaxOut, const aclTensor* softmaxSumOut,
           const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);

// As FlashAttentionScore. With pseType 0, realShift is added after the scale.
ACLNN_PAIR(transformer, aclnnFlashAttentionScoreV2, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional,
           const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional, const aclIntArray* prefixOptional,
           const aclIntArray* qStartIdxOptional, const aclIntArray* kvStartIdxOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, int64_t pseType, const aclTensor* softmaxMaxOut,
           const aclTensor* softmaxSumOut, const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);

// As V3, with separate rotary parts and the layout TND. Without a dropMask, seed and offset make one.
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

// As V2, with a sink for each head.
ACLNN_PAIR(transformer, aclnnFlashAttentionScoreV3, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional,
           const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional, const aclTensor* sinkOptional,
           const aclIntArray* prefixOptional, const aclIntArray* qStartIdxOptional,
           const aclIntArray* kvStartIdxOptional, double scaleValue, double keepProb, int64_t preTokens,
           int64_t nextTokens, int64_t headNum, char* inputLayout, int64_t innerPrecise, int64_t sparseMode,
           int64_t pseType, const aclTensor* softmaxMaxOut, const aclTensor* softmaxSumOut,
           const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);

// As FlashAttentionScore, for sequences that are packed in the layout TND.
ACLNN_PAIR(transformer, aclnnFlashAttentionVarLenScore, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional,
           const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional, const aclIntArray* prefixOptional,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, const aclTensor* softmaxMaxOut, const aclTensor* softmaxSumOut,
           const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);

// As FlashAttentionVarLenScore, with pseType.
ACLNN_PAIR(transformer, aclnnFlashAttentionVarLenScoreV2, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional,
           const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional, const aclIntArray* prefixOptional,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional,
           const aclIntArray* qStartIdxOptional, const aclIntArray* kvStartIdxOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, int64_t pseType, const aclTensor* softmaxMaxOut,
           const aclTensor* softmaxSumOut, const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);

// As FlashAttentionVarLenScoreV2, with separate rotary parts.
ACLNN_PAIR(transformer, aclnnFlashAttentionVarLenScoreV3, const aclTensor* query, const aclTensor* queryRope,
           const aclTensor* key, const aclTensor* keyRope, const aclTensor* value, const aclTensor* realShiftOptional,
           const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional,
           const aclIntArray* prefixOptional, const aclIntArray* actualSeqQLenOptional,
           const aclIntArray* actualSeqKvLenOptional, const aclIntArray* qStartIdxOptional,
           const aclIntArray* kvStartIdxOptional, double scaleValue, double keepProb, int64_t preTokens,
           int64_t nextTokens, int64_t headNum, char* inputLayout, int64_t innerPrecise, int64_t sparseMode,
           int64_t pseType, const aclTensor* softmaxMaxOut, const aclTensor* softmaxSumOut,
           const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);

// As FlashAttentionVarLenScore, with softmaxOutLayout.
ACLNN_PAIR(transformer, aclnnFlashAttentionVarLenScoreV4, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional,
           const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional, const aclIntArray* prefixOptional,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, char* softmaxOutLayout, const aclTensor* softmaxMaxOut,
           const aclTensor* softmaxSumOut, const aclTensor* softmaxOutOut, const aclTensor* attentionOutOut);

// As FlashAttentionVarLenScoreV3, with sinks and softmaxOutLayout.
ACLNN_PAIR_WITH_MAX(transformer, aclnnFlashAttentionVarLenScoreV5, const aclTensor* query, const aclTensor* queryRope,
                    const aclTensor* key, const aclTensor* keyRope, const aclTensor* value,
                    const aclTensor* realShiftOptional, const aclTensor* dropMaskOptional,
                    const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional,
                    const aclTensor* sinkOptional, const aclIntArray* prefixOptional,
                    const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional,
                    const aclIntArray* qStartIdxOptional, const aclIntArray* kvStartIdxOptional, double scaleValue,
                    double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
                    int64_t innerPrecise, int64_t sparseMode, int64_t pseType, char* softmaxOutLayout,
                    const aclTensor* softmaxMaxOut, const aclTensor* softmaxSumOut, const aclTensor* softmaxOutOut,
                    const aclTensor* attentionOutOut);
