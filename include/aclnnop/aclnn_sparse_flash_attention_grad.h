#pragma once
#include "aclnn_util.h"

// The gradients of aclnnSparseFlashAttention. Without softmaxMax and softmaxSum, they are those of a call without
// sinks.
ACLNN_PAIR(transformer, aclnnSparseFlashAttentionGrad, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* sparseIndices, const aclTensor* dOut, const aclTensor* out,
           const aclTensor* softmaxMax, const aclTensor* softmaxSum, const aclTensor* actualSeqLengthsQueryOptional,
           const aclTensor* actualSeqLengthsKvOptional, const aclTensor* queryRopeOptional,
           const aclTensor* keyRopeOptional, double scaleValue, int64_t sparseBlockSize, char* layout,
           int64_t sparseMode, int64_t preTokens, int64_t nextTokens, bool deterministic, aclTensor* dQuery,
           aclTensor* dKey, aclTensor* dValue, aclTensor* dQueryRopeOptional, aclTensor* dKeyRopeOptional);
