#pragma once
#include "aclnn_util.h"

// Tokens arrive rank by rank, and expert by expert within a rank, in the counts of expertTokenNumPerRank: [ranks, E].
// This orders them and their scales by expert, and then by rank. permuteTokenIdxOut is the old place of each row
// (idxType 0) or the new place of each token (1). expertTokenNumOut is running totals (expertTokenNumType 0) or counts
// (1). Tokens past the counts stay last, and counts past the tokens are a fault.
ACLNN_PAIR(transformer, aclnnMoeReRouting, const aclTensor* tokens, const aclTensor* expertTokenNumPerRank,
           const aclTensor* perTokenScalesOptional, int64_t expertTokenNumType, int64_t idxType,
           const aclTensor* permuteTokensOut, const aclTensor* permutePerTokenScalesOut,
           const aclTensor* permuteTokenIdxOut, const aclTensor* expertTokenNumOut);
