#pragma once
#include "aclnn_util.h"

// aclnnFlashAttentionScore on 8-bit floats, with scales [B, N, blocks, 1] for blocks of 128, 256 or 512 tokens. Each
// statistic stands once. pScale only steers how a chip rounds the weights, so it changes nothing.
ACLNN_PAIR(transformer, aclnnQuantFlashAttentionScore, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* attenMaskOptional, const aclTensor* dScaleQ,
           const aclTensor* dScaleK, const aclTensor* dScaleV, const aclTensor* pScaleOptional, double scaleValue,
           int64_t preTokens, int64_t nextTokens, int64_t headNum, char* inputLayout, int64_t sparseMode,
           aclTensor* softmaxMaxOut, aclTensor* softmaxSumOut, aclTensor* softmaxOutOut, aclTensor* attentionOutOut);

// The gradients of aclnnQuantFlashAttentionScore's dequantised operands. dy is quantised as they are. dsScale and
// pScale change nothing.
ACLNN_PAIR(transformer, aclnnQuantFlashAttentionScoreGrad, const aclTensor* query, const aclTensor* keyIn,
           const aclTensor* value, const aclTensor* dy, const aclTensor* attenMaskOptional, const aclTensor* softmaxMax,
           const aclTensor* softmaxSum, const aclTensor* attentionIn, const aclTensor* dScaleQ,
           const aclTensor* dScaleK, const aclTensor* dScaleV, const aclTensor* dScaleDy,
           const aclTensor* dsScaleOptional, const aclTensor* pScaleOptional, double scaleValue, int64_t preTokens,
           int64_t nextTokens, int64_t headNum, char* inputLayout, int64_t sparseMode, int64_t outDtype,
           aclTensor* dqOut, aclTensor* dkOut, aclTensor* dvOut);
