#pragma once
#include "aclnn_util.h"

// The gradients of permutedTokens and probs in aclnnMoeTokenUnpermuteWithRoutingMap. Without dropAndPad each token has
// equally many rows, so the values of permuteTokenId are not read.
ACLNN_PAIR(transformer, aclnnMoeTokenUnpermuteWithRoutingMapGrad, const aclTensor* unpermutedTokensGrad,
           const aclTensor* outIndex, const aclTensor* permuteTokenId, const aclTensor* routingMapOptional,
           const aclTensor* permutedTokensOptional, const aclTensor* probsOptional, bool dropAndPad,
           const aclIntArray* restoreShapeOptional, aclTensor* permutedTokensGradOut, aclTensor* probsGradOutOptional);
