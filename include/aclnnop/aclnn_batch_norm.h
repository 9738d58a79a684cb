#pragma once
#include "aclnn_util.h"

// Normalises each channel by the running statistics, or in training by the batch's, which update them.
ACLNN_PAIR(nn, aclnnBatchNorm, const aclTensor* input, const aclTensor* weight, const aclTensor* bias,
           aclTensor* runningMean, aclTensor* runningVar, bool training, double momentum, double eps, aclTensor* output,
           aclTensor* saveMean, aclTensor* saveInvstd);
