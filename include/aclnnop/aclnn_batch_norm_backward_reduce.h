#pragma once
#include "aclnn_util.h"

// Each channel's sums of gradOut and of gradOut * (input - mean), and the gradients of weight and bias. The weight's
// values cannot change them.
ACLNN_PAIR(nn, aclnnBatchNormReduceBackward, const aclTensor* gradOut, const aclTensor* input, const aclTensor* mean,
           const aclTensor* invstd, const aclTensor* weight, const bool inputG, const bool weightG, const bool biasG,
           aclTensor* sumDy, aclTensor* sumDyXmu, aclTensor* gradWeight, aclTensor* gradBias);
