#pragma once
#include "aclnn_util.h"

// output = (input - mean) * invstd * weight + bias, with a number of each for each channel. invstd includes eps
// already, so eps cannot change the result.
ACLNN_PAIR(nn, aclnnBatchNormElemt, const aclTensor* input, const aclTensor* weight, const aclTensor* bias,
           aclTensor* mean, aclTensor* invstd, double eps, aclTensor* output);
