#pragma once
#include "aclnn_util.h"

// The gradient of aclnnCrossEntropyLoss. There is no z-loss, so its two inputs cannot change the result.
ACLNN_PAIR(nn, aclnnCrossEntropyLossGrad, const aclTensor* gradLoss, const aclTensor* logProb, const aclTensor* target,
           const aclTensor* weightOptional, const aclTensor* gradZlossOptional, const aclTensor* lseForZlossOptional,
           char* reductionOptional, int64_t ignoreIndex, double labelSmoothing, double lseSquareScaleForZloss,
           const aclTensor* out);
