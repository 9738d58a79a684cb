#pragma once
#include "aclnn_util.h"

// For each query, the greatest of aclnnLightningIndexer's sums over all the keys that it sees, and the sum of exp(each
// - that). The outputs are [B, 1, S] or [1, T].
ACLNN_PAIR(transformer, aclnnDenseLightningIndexerSoftmaxLse, const aclTensor* queryIndex, const aclTensor* keyIndex,
           const aclTensor* weights, const aclIntArray* actualSeqLengthsQueryOptional,
           const aclIntArray* actualSeqLengthsKeyOptional, char* layout, int64_t sparseMode, int64_t preTokens,
           int64_t nextTokens, aclTensor* softmaxMaxOut, aclTensor* softmaxSumOut);
