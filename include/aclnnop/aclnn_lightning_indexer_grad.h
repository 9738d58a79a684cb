#pragma once
#include "aclnn_util.h"

// The gradients of aclnnLightningIndexer, where dy is that of its sums. headNum may be 0.
ACLNN_PAIR(transformer, aclnnLightningIndexerGrad, const aclTensor* query, const aclTensor* key, const aclTensor* dy,
           const aclTensor* sparseIndices, const aclTensor* weights, const aclTensor* actualSeqLengthsQueryOptional,
           const aclTensor* actualSeqLengthsKeyOptional, int64_t headNum, char* layout, int64_t sparseMode,
           int64_t preTokens, int64_t nextTokens, bool deterministic, aclTensor* dQuery, aclTensor* dKey,
           aclTensor* dWeights);
