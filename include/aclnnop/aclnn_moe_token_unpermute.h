#pragma once
#include "aclnn_util.h"

// out[t] = the sum over j of probs[t, j] * permutedTokens[sortedIndices[t * K + j]]. Without probs, K is 1.
// restoreShape belongs to paddedMode, and is not read.
ACLNN_PAIR(transformer, aclnnMoeTokenUnpermute, const aclTensor* permutedTokens, const aclTensor* sortedIndices,
           const aclTensor* probsOptional, bool paddedMode, const aclIntArray* restoreShapeOptional, aclTensor* out);
