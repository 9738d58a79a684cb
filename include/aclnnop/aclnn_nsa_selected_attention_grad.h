#pragma once
#include "aclnn_util.h"

// The gradients of aclnnNsaSelectedAttention.
ACLNN_PAIR(transformer, aclnnNsaSelectedAttentionGrad, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* attentionOut, const aclTensor* attentionOutGrad,
           const aclTensor* softmaxMax, const aclTensor* softmaxSum, const aclTensor* topkIndices,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualSeqKvLenOptional,
           const aclTensor* attenMaskOptional, double scaleValue, int64_t selectedBlockSize, int64_t selectedBlockCount,
           int64_t headNum, char* inputLayout, int64_t sparseMode, const aclTensor* dqOut, const aclTensor* dkOut,
           const aclTensor* dvOut);
