#pragma once
#include "aclnn_util.h"

// The gradient of aclnnCrossEntropyLoss.
ACLNN_PAIR(nn, aclnnCrossEntropyLossGrad, const aclTensor* gradLoss, const aclTensor* logProb, const aclTensor* target,
           const aclTensor* weightOptional, const aclTensor* gradZlossOptional, const aclTensor* lseForZlossOptional,
           char* reductionOptional, int64_t ignoreIndex, double labelSmoothing, double lseSquareScaleForZloss,
           const aclTensor* out);
