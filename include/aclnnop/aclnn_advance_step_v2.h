#pragma once
#include "aclnn_util.h"

// Prepares a step of speculative decoding, in place. Each sequence's tokens become its last sampled one before any -1,
// and then specToken. Each position p grows by acceptedNum + 1, and gets the length p + 1 and the slot blockTables[i][p
// / blockSize] * blockSize + p % blockSize.
ACLNN_PAIR(nn, aclnnAdvanceStepV2, const aclTensor* inputTokens, const aclTensor* sampledTokenIds,
           const aclTensor* inputPositions, const aclTensor* seqLens, const aclTensor* slotMapping,
           const aclTensor* blockTables, const aclTensor* specToken, const aclTensor* acceptedNum, int64_t numSeqs,
           int64_t numQueries, int64_t blockSize);
