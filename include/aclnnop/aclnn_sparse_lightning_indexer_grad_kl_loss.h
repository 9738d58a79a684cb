#pragma once
#include "aclnn_util.h"

// aclnnDenseLightningIndexerGradKLLoss over the keys that sparseIndices names, with the statistics of
// aclnnSparseFlashAttention.
ACLNN_PAIR(transformer, aclnnSparseLightningIndexerGradKLLoss, const aclTensor* query, const aclTensor* key,
           const aclTensor* queryIndex, const aclTensor* keyIndex, const aclTensor* weights,
           const aclTensor* sparseIndices, const aclTensor* softmaxMax, const aclTensor* softmaxSum,
           const aclTensor* queryRopeOptional, const aclTensor* keyRopeOptional,
           const aclIntArray* actualSeqLengthsQueryOptional, const aclIntArray* actualSeqLengthsKeyOptional,
           double scaleValue, char* layout, int64_t sparseMode, int64_t preTokens, int64_t nextTokens,
           bool deterministic, aclTensor* dQueryIndex, aclTensor* dKeyIndex, aclTensor* dWeights, aclTensor* loss);

// aclnnSparseLightningIndexerGradKLLoss after attention with sinks. p is divided by the share that they leave.
ACLNN_PAIR(transformer, aclnnSparseLightningIndexerGradKLLossV2, const aclTensor* query, const aclTensor* key,
           const aclTensor* queryIndex, const aclTensor* keyIndex, const aclTensor* weights,
           const aclTensor* sparseIndices, const aclTensor* softmaxMax, const aclTensor* softmaxSum,
           const aclTensor* queryRopeOptional, const aclTensor* keyRopeOptional,
           const aclIntArray* actualSeqLengthsQueryOptional, const aclIntArray* actualSeqLengthsKeyOptional,
           const aclTensor* sinksOptional, double scaleValue, char* layout, int64_t sparseMode, int64_t preTokens,
           int64_t nextTokens, bool deterministic, aclTensor* dQueryIndex, aclTensor* dKeyIndex, aclTensor* dWeights,
           aclTensor* loss);
