#pragma once
#include "aclnn_util.h"

// aclnnLightningIndexer on codes, with a scale for each head of each token.
ACLNN_PAIR(transformer, aclnnQuantLightningIndexer, const aclTensor* query, const aclTensor* key,
           const aclTensor* weights, const aclTensor* queryDequantScale, const aclTensor* keyDequantScale,
           const aclTensor* actualSeqLengthsQueryOptional, const aclTensor* actualSeqLengthsKeyOptional,
           const aclTensor* blockTableOptional, int64_t queryQuantMode, int64_t keyQuantMode, char* layoutQuery,
           char* layoutKey, int64_t sparseCount, int64_t sparseMode, int64_t preTokens, int64_t nextTokens,
           aclTensor* sparseIndicesOut);
