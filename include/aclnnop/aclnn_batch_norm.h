#pragma once
#include "aclnn_util.h"

// Normalises each channel by the running statistics, or in training by the batch's, which update them. Channels are on
// axis 1, or last under the formats NHWC and NDHWC. A null running mean is 0, and a null variance 1. saveMean and
// saveInvstd get the statistics that were used, but on a 910B saveInvstd gets the variance.
ACLNN_PAIR(nn, aclnnBatchNorm, const aclTensor* input, const aclTensor* weight, const aclTensor* bias,
           aclTensor* runningMean, aclTensor* runningVar, bool training, double momentum, double eps, aclTensor* output,
           aclTensor* saveMean, aclTensor* saveInvstd);
