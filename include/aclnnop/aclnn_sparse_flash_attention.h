#pragma once
#include "aclnn_util.h"

// Attention of each query on the blocks of sparseBlockSize keys that sparseIndices [.., key heads, count] names. The
// rotary parts lengthen the queries and keys. softmaxMax and softmaxSum are [B, key heads, S, heads of each], or
// without B for TND.
ACLNN_PAIR(transformer, aclnnSparseFlashAttention, const aclTensor* query, const aclTensor* key, const aclTensor* value,
           const aclTensor* sparseIndices, const aclTensor* blockTableOptional,
           const aclTensor* actualSeqLengthsQueryOptional, const aclTensor* actualSeqLengthsKvOptional,
           const aclTensor* queryRopeOptional, const aclTensor* keyRopeOptional, double scaleValue,
           int64_t sparseBlockSize, char* layoutQuery, char* layoutKv, int64_t sparseMode, int64_t preTokens,
           int64_t nextTokens, int64_t attentionMode, bool returnSoftmaxLse, aclTensor* attentionOut,
           aclTensor* softmaxMaxOptional, aclTensor* softmaxSumOptional);

// aclnnSparseFlashAttention with a sink for each head.
ACLNN_PAIR(transformer, aclnnSparseFlashAttentionV2, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* sparseIndices, const aclTensor* blockTableOptional,
           const aclTensor* actualSeqLengthsQueryOptional, const aclTensor* actualSeqLengthsKvOptional,
           const aclTensor* queryRopeOptional, const aclTensor* keyRopeOptional, const aclTensor* sinksOptional,
           double scaleValue, int64_t sparseBlockSize, char* layoutQuery, char* layoutKv, int64_t sparseMode,
           int64_t preTokens, int64_t nextTokens, int64_t attentionMode, bool returnSoftmaxLse, aclTensor* attentionOut,
           aclTensor* softmaxMaxOptional, aclTensor* softmaxSumOptional);
