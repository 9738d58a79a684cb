#pragma once
#include "aclnn_util.h"

// Convolves each channel of each sequence with weight [K, D], after the K - 1 tokens that its line of convStates holds,
// and stores the newest tokens there. The history is 0 where numComputedTokens is, and numAcceptedTokens says where it
// ends in a longer line. With the three indices of blocks, cacheIndices has a line for each block, which gets the
// history at its end. convMode 1 zeroes the first K - 1 results of a stream. A sequence whose line is padSlotId keeps
// its x. runMode and maxQueryLen are hints.
ACLNN_PAIR(transformer, aclnnFusedCausalConv1d, const aclTensor* x, const aclTensor* weight, aclTensor* convStates,
           const aclTensor* queryStartLoc, const aclTensor* cacheIndices, const aclTensor* initialStateMode,
           const aclTensor* bias, const aclTensor* numAcceptedTokens, const aclTensor* numComputedTokens,
           const aclTensor* blockIdxFirstScheduledToken, const aclTensor* blockIdxLastScheduledToken,
           const aclTensor* initialStateIdx, int64_t activationMode, int64_t padSlotId, int64_t runMode,
           int64_t maxQueryLen, int64_t residualConnection, int64_t blockSize, int64_t convMode, aclTensor* y);
ACLNN_PAIR(transformer, aclnnInplaceFusedCausalConv1d, aclTensor* xRef, const aclTensor* weight, aclTensor* convStates,
           const aclTensor* queryStartLoc, const aclTensor* cacheIndices, const aclTensor* initialStateMode,
           const aclTensor* bias, const aclTensor* numAcceptedTokens, const aclTensor* numComputedTokens,
           const aclTensor* blockIdxFirstScheduledToken, const aclTensor* blockIdxLastScheduledToken,
           const aclTensor* initialStateIdx, int64_t activationMode, int64_t padSlotId, int64_t runMode,
           int64_t maxQueryLen, int64_t residualConnection, int64_t blockSize, int64_t convMode);
