#pragma once
#include "aclnn_util.h"

// aclnnSparseFlashAttention on quantised keys. Each holds its codes, the bytes of ropeHeadDim rotary numbers in the
// dtype of query, and those of an F32 scale for each tileSize codes. A value begins with as many codes, which have the
// same scales.
ACLNN_PAIR(transformer, aclnnKvQuantSparseFlashAttention, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* sparseIndices, const aclTensor* keyDequantScaleOptional,
           const aclTensor* valueDequantScaleOptional, const aclTensor* blockTableOptional,
           const aclTensor* actualSeqLengthsQueryOptional, const aclTensor* actualSeqLengthsKvOptional,
           double scaleValue, int64_t keyQuantMode, int64_t valueQuantMode, int64_t sparseBlockSize, char* layoutQuery,
           char* layoutKv, int64_t sparseMode, int64_t preTokens, int64_t nextTokens, int64_t attentionMode,
           int64_t quantScaleRepoMode, int64_t tileSize, int64_t ropeHeadDim, aclTensor* attentionOut);

// aclnnKvQuantSparseFlashAttention with a sink for each head.
ACLNN_PAIR(transformer, aclnnKvQuantSparseFlashAttentionV2, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* sparseIndices, const aclTensor* keyDequantScaleOptional,
           const aclTensor* valueDequantScaleOptional, const aclTensor* blockTableOptional,
           const aclTensor* actualSeqLengthsQueryOptional, const aclTensor* actualSeqLengthsKvOptional,
           const aclTensor* sinksOptional, double scaleValue, int64_t keyQuantMode, int64_t valueQuantMode,
           int64_t sparseBlockSize, char* layoutQuery, char* layoutKv, int64_t sparseMode, int64_t preTokens,
           int64_t nextTokens, int64_t attentionMode, int64_t quantScaleRepoMode, int64_t tileSize, int64_t ropeHeadDim,
           aclTensor* attentionOut);
