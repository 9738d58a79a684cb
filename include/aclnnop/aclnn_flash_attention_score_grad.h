#pragma once
#include "aclnn_util.h"

// The gradients of aclnnFlashAttentionScore.
ACLNN_PAIR(transformer, aclnnFlashAttentionScoreGrad, const aclTensor* query, const aclTensor* keyIn,
           const aclTensor* value, const aclTensor* dy, const aclTensor* pseShiftOptional,
           const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional,
           const aclTensor* softmaxMaxOptional, const aclTensor* softmaxSumOptional, const aclTensor* softmaxInOptional,
           const aclTensor* attentionInOptional, const aclIntArray* prefixOptional, double scaleValue, double keepProb,
           int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout, int64_t innerPrecise,
           int64_t sparseMode, const aclTensor* dqOut, const aclTensor* dkOut, const aclTensor* dvOut,
           const aclTensor* dpseOut);

// The gradients of aclnnFlashAttentionScoreV2.
ACLNN_PAIR(transformer, aclnnFlashAttentionScoreGradV2, const aclTensor* query, const aclTensor* keyIn,
           const aclTensor* value, const aclTensor* dy, const aclTensor* pseShiftOptional,
           const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional,
           const aclTensor* softmaxMaxOptional, const aclTensor* softmaxSumOptional, const aclTensor* softmaxInOptional,
           const aclTensor* attentionInOptional, const aclIntArray* prefixOptional,
           const aclIntArray* qStartIdxOptional, const aclIntArray* kvStartIdxOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, int64_t pseType, const aclTensor* dqOut, const aclTensor* dkOut,
           const aclTensor* dvOut, const aclTensor* dpseOut);

// The gradients of aclnnFlashAttentionScoreV4.
ACLNN_PAIR(transformer, aclnnFlashAttentionScoreGradV4, const aclTensor* query, const aclTensor* keyIn,
           const aclTensor* value, const aclTensor* dy, const aclTensor* pseShiftOptional,
           const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional,
           const aclTensor* softmaxMaxOptional, const aclTensor* softmaxSumOptional, const aclTensor* softmaxInOptional,
           const aclTensor* attentionInOptional, const aclTensor* sinkInOptional, const aclTensor* queryRopeOptional,
           const aclTensor* keyRopeOptional, const aclTensor* dScaleQOptional, const aclTensor* dScaleKOptional,
           const aclTensor* dScaleVOptional, const aclTensor* dScaleDyOptional, const aclTensor* dScaleOOptional,
           const aclIntArray* prefixOptional, const aclIntArray* actualSeqQLenOptional,
           const aclIntArray* actualSeqKvLenOptional, const aclIntArray* qStartIdxOptional,
           const aclIntArray* kvStartIdxOptional, double scaleValue, double keepProb, int64_t preTokens,
           int64_t nextTokens, int64_t headNum, char* inputLayout, char* softmaxInLayout, int64_t innerPrecise,
           int64_t sparseMode, int64_t pseType, int64_t seed, int64_t offset, int64_t outDtype, const aclTensor* dqOut,
           const aclTensor* dkOut, const aclTensor* dvOut, const aclTensor* dqRopeOut, const aclTensor* dkRopeOut,
           const aclTensor* dpseOut, const aclTensor* dsinkOut);

// The gradients of aclnnFlashAttentionScoreV3.
ACLNN_PAIR(transformer, aclnnFlashAttentionScoreGradV3, const aclTensor* query, const aclTensor* keyIn,
           const aclTensor* value, const aclTensor* dy, const aclTensor* pseShiftOptional,
           const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional,
           const aclTensor* softmaxMaxOptional, const aclTensor* softmaxSumOptional, const aclTensor* softmaxInOptional,
           const aclTensor* attentionInOptional, const aclTensor* sinkInOptional, const aclIntArray* prefixOptional,
           const aclIntArray* qStartIdxOptional, const aclIntArray* kvStartIdxOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, int64_t pseType, const aclTensor* dqOut, const aclTensor* dkOut,
           const aclTensor* dvOut, const aclTensor* dpseOut, const aclTensor* dsinkOut);

// The gradients of aclnnFlashAttentionVarLenScore.
ACLNN_PAIR(transformer, aclnnFlashAttentionUnpaddingScoreGrad, const aclTensor* query, const aclTensor* keyIn,
           const aclTensor* value, const aclTensor* dy, const aclTensor* pseShiftOptional,
           const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional,
           const aclTensor* softmaxMaxOptional, const aclTensor* softmaxSumOptional, const aclTensor* softmaxInOptional,
           const aclTensor* attentionInOptional, const aclIntArray* prefixOptional,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, const aclTensor* dqOut, const aclTensor* dkOut,
           const aclTensor* dvOut, const aclTensor* dpseOut);

// The gradients of aclnnFlashAttentionVarLenScoreV2.
ACLNN_PAIR(transformer, aclnnFlashAttentionUnpaddingScoreGradV2, const aclTensor* query, const aclTensor* keyIn,
           const aclTensor* value, const aclTensor* dy, const aclTensor* pseShiftOptional,
           const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional,
           const aclTensor* softmaxMaxOptional, const aclTensor* softmaxSumOptional, const aclTensor* softmaxInOptional,
           const aclTensor* attentionInOptional, const aclIntArray* prefixOptional,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional,
           const aclIntArray* qStartIdxOptional, const aclIntArray* kvStartIdxOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, int64_t pseType, const aclTensor* dqOut, const aclTensor* dkOut,
           const aclTensor* dvOut, const aclTensor* dpseOut);

// The gradients of aclnnFlashAttentionVarLenScoreV3.
ACLNN_PAIR(transformer, aclnnFlashAttentionUnpaddingScoreGradV3, const aclTensor* query, const aclTensor* queryRope,
           const aclTensor* keyIn, const aclTensor* keyInRope, const aclTensor* value, const aclTensor* dy,
           const aclTensor* pseShiftOptional, const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional,
           const aclTensor* attenMaskOptional, const aclTensor* softmaxMaxOptional, const aclTensor* softmaxSumOptional,
           const aclTensor* softmaxInOptional, const aclTensor* attentionInOptional, const aclIntArray* prefixOptional,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional,
           const aclIntArray* qStartIdxOptional, const aclIntArray* kvStartIdxOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, int64_t pseType, const aclTensor* dqOut,
           const aclTensor* dqRopeOut, const aclTensor* dkOut, const aclTensor* dkRopeOut, const aclTensor* dvOut,
           const aclTensor* dpseOut);

// The gradients of aclnnFlashAttentionVarLenScoreV4.
ACLNN_PAIR(transformer, aclnnFlashAttentionUnpaddingScoreGradV4, const aclTensor* query, const aclTensor* keyIn,
           const aclTensor* value, const aclTensor* dy, const aclTensor* pseShiftOptional,
           const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional, const aclTensor* attenMaskOptional,
           const aclTensor* softmaxMaxOptional, const aclTensor* softmaxSumOptional, const aclTensor* softmaxInOptional,
           const aclTensor* attentionInOptional, const aclIntArray* prefixOptional,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional, double scaleValue,
           double keepProb, int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout,
           int64_t innerPrecise, int64_t sparseMode, const aclTensor* dqOut, const aclTensor* dkOut,
           const aclTensor* dvOut, const aclTensor* dpseOut, char* softmaxInLayout);

// The gradients of aclnnFlashAttentionVarLenScoreV5.
ACLNN_PAIR_WITH_MAX(transformer, aclnnFlashAttentionUnpaddingScoreGradV5, const aclTensor* query,
                    const aclTensor* queryRope, const aclTensor* keyIn, const aclTensor* keyInRope,
                    const aclTensor* value, const aclTensor* dy, const aclTensor* pseShiftOptional,
                    const aclTensor* dropMaskOptional, const aclTensor* paddingMaskOptional,
                    const aclTensor* attenMaskOptional, const aclTensor* softmaxMaxOptional,
                    const aclTensor* softmaxSumOptional, const aclTensor* softmaxInOptional,
                    const aclTensor* attentionInOptional, const aclTensor* sinkInOptional,
                    const aclIntArray* prefixOptional, const aclIntArray* actualSeqQLenOptional,
                    const aclIntArray* actualSeqKvLenOptional, const aclIntArray* qStartIdxOptional,
                    const aclIntArray* kvStartIdxOptional, double scaleValue, double keepProb, int64_t preTokens,
                    int64_t nextTokens, int64_t headNum, char* inputLayout, int64_t innerPrecise, int64_t sparseMode,
                    int64_t pseType, char* softmaxInLayout, const aclTensor* dqOut, const aclTensor* dqRopeOut,
                    const aclTensor* dkOut, const aclTensor* dkRopeOut, const aclTensor* dvOut,
                    const aclTensor* dpseOut, const aclTensor* dsinkOut);
