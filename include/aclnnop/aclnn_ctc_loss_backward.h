#pragma once
#include "aclnn_util.h"

// The gradient of aclnnCtcLoss. With zeroInfinity it is 0 for a sample whose labels cannot be spelt.
ACLNN_PAIR(nn, aclnnCtcLossBackward, const aclTensor* gradOut, const aclTensor* logProbs, const aclTensor* targets,
           const aclIntArray* inputLengths, const aclIntArray* targetLengths, const aclTensor* negLogLikelihood,
           const aclTensor* logAlpha, int64_t blank, bool zeroInfinity, aclTensor* out);
