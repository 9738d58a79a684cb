#pragma once
#include "aclnn_util.h"

// Copies the tokens of each sequence in turn from the caches of aclnnScatterPaKvCache. seqLens has their counts, or
// with isSeqLensCumsum running totals from 0. A sequence begins in the block of its row of blockTables that holds token
// seqOffset. A block that the table or the cache lacks gives zeros, and later rows stay.
ACLNN_PAIR(transformer, aclnnGatherPaKvCache, const aclTensor* keyCache, const aclTensor* valueCache,
           const aclTensor* blockTables, const aclTensor* seqLens, aclTensor* keyRef, aclTensor* valueRef,
           const aclTensor* seqOffsetOptional, char* cacheModeOptional, bool isSeqLensCumsum);
