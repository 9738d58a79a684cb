#pragma once
#include "aclnn_util.h"

// The gradients of tokens and probs in aclnnMoeTokenPermuteWithRoutingMap.
ACLNN_PAIR(transformer, aclnnMoeTokenPermuteWithRoutingMapGrad, const aclTensor* permutedTokenOutputGrad,
           const aclTensor* permutedProbsOutputGradOptional, const aclTensor* sortedIndices,
           const aclTensor* routingMapOptional, int64_t numExperts, int64_t tokensNum, bool dropAndPad,
           aclTensor* tokensGradOut, aclTensor* probsGradOutOptional);
