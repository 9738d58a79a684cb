#pragma once
#include "aclnn_util.h"

// Writes the first actualTokenNum rows of x to their sessions' windows, and flags each. A session's rank is in
// attnRankTable, or else is its own number.
ACLNN_PAIR(transformer, aclnnFFNToAttention, const aclTensor* x, const aclTensor* sessionIds,
           const aclTensor* microBatchIds, const aclTensor* tokenIds, const aclTensor* expertOffsets,
           const aclTensor* actualTokenNum, const aclTensor* attnRankTableOptional, const char* group,
           int64_t worldSize, const aclIntArray* tokenInfoTableShape, const aclIntArray* tokenDataShape);
