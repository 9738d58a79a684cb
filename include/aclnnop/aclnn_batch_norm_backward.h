#pragma once
#include "aclnn_util.h"

// Those gradients of input, weight and bias in aclnnBatchNorm that outputMask asks for. Training reads the saved
// statistics, and inference the running ones.
ACLNN_PAIR(nn, aclnnBatchNormBackward, const aclTensor* gradOut, const aclTensor* input, const aclTensor* weight,
           const aclTensor* runningMean, const aclTensor* runningVar, const aclTensor* saveMean,
           const aclTensor* saveInvstd, bool training, double eps, const aclBoolArray* outputMask, aclTensor* gradInput,
           aclTensor* gradWeight, aclTensor* gradBias);
