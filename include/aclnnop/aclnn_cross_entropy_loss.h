#pragma once
#include "aclnn_util.h"

// The cross entropy of softmax(input) against class numbers, and the log-probabilities. The reduction is "mean", "sum"
// or "none". There is no z-loss, so its two outputs get zeros.
ACLNN_PAIR(nn, aclnnCrossEntropyLoss, const aclTensor* input, const aclTensor* target, const aclTensor* weightOptional,
           char* reductionOptional, int64_t ignoreIndex, double labelSmoothing, double lseSquareScaleForZloss,
           bool returnZloss, const aclTensor* lossOut, const aclTensor* logProbOut, const aclTensor* zlossOut,
           const aclTensor* lseForZlossOut);
