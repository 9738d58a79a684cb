#pragma once
#include "aclnn_util.h"

// The gradients of permutedTokens and probs in aclnnMoeTokenUnpermute. Without probs, neither permuteTokens nor
// probsGradOut is used.
ACLNN_PAIR(transformer, aclnnMoeTokenUnpermuteGrad, const aclTensor* permuteTokens,
           const aclTensor* unpermutedTokensGrad, const aclTensor* sortedIndices, const aclTensor* probsOptional,
           bool paddedMode, const aclIntArray* restoreShapeOptional, aclTensor* permutedTokensGradOut,
           aclTensor* probsGradOut);
