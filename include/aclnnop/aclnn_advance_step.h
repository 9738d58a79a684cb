#pragma once
#include "aclnn_util.h"

// Prepares a step of decoding, in place. Each of the first numQueries sequences gets its sampled token, the position p
// = seqLens[i], a length of p + 1, and the slot (blockTables[0][p / blockSize] + i * the width of blockTables) *
// blockSize + p % blockSize. The others get token 0, position 0 and slot -1.
ACLNN_PAIR(nn, aclnnAdvanceStep, const aclTensor* inputTokens, const aclTensor* sampledTokenIds,
           const aclTensor* inputPositions, const aclTensor* seqLens, const aclTensor* slotMapping,
           const aclTensor* blockTables, int64_t numSeqs, int64_t numQueries, int64_t blockSize);
