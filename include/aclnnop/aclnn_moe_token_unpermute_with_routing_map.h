#pragma once
#include "aclnn_util.h"

// Sums the rows that aclnnMoeTokenPermuteWithRoutingMap made of each token, each times its entry in probs: [T, E].
// restoreShape is [T, H]. outIndex lists the rows in the order of their tokens, and permuteTokenId those tokens.
// permuteProbs is the factor for each member of sortedIndices.
ACLNN_PAIR(transformer, aclnnMoeTokenUnpermuteWithRoutingMap, const aclTensor* permutedTokens,
           const aclTensor* sortedIndices, const aclTensor* routingMapOptional, const aclTensor* probsOptional,
           bool paddedMode, const aclIntArray* restoreShapeOptional, aclTensor* unpermutedTokens, aclTensor* outIndex,
           aclTensor* permuteTokenId, aclTensor* permuteProbs);
