#pragma once
#include "aclnn_util.h"

// Attention of each query on the blocks of keys that topkIndices [T, key heads, count] names. Without a mask,
// sparseMode 2 hides nothing.
ACLNN_PAIR(transformer, aclnnNsaSelectedAttention, const aclTensor* query, const aclTensor* key, const aclTensor* value,
           const aclTensor* topkIndices, const aclTensor* attenMaskOptional, const aclIntArray* actualSeqQLenOptional,
           const aclIntArray* actualSeqKvLenOptional, double scaleValue, int64_t headNum, char* inputLayout,
           int64_t sparseMode, int64_t selectedBlockSize, int64_t selectedBlockCount, const aclTensor* softmaxMaxOut,
           const aclTensor* softmaxSumOut, const aclTensor* attentionOut);
