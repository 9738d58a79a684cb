#pragma once
#include "aclnn_util.h"

// For each query, the sparseCount keys with the greatest sum over heads of weights * relu(query . key), best first, and
// if asked those sums. Where it sees fewer, -1 and -inf follow.
ACLNN_PAIR(transformer, aclnnLightningIndexer, const aclTensor* query, const aclTensor* key, const aclTensor* weights,
           const aclTensor* actualSeqLengthsQueryOptional, const aclTensor* actualSeqLengthsKeyOptional,
           const aclTensor* blockTableOptional, char* layoutQuery, char* layoutKey, int64_t sparseCount,
           int64_t sparseMode, int64_t preTokens, int64_t nextTokens, bool returnValues, aclTensor* sparseIndicesOut,
           aclTensor* sparseValuesOutOptional);
