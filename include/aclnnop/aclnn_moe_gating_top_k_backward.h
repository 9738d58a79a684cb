#pragma once
#include "aclnn_util.h"

// The gradient of x in aclnnMoeGatingTopK, from its scores xNorm, its experts and the gradient of its yOut.
ACLNN_PAIR(transformer, aclnnMoeGatingTopKBackward, const aclTensor* xNorm, const aclTensor* gradY,
           const aclTensor* expertIdx, int64_t renorm, int64_t normType, double routedScalingFactor, double eps,
           const aclTensor* gradXOut);
