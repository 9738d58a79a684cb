#pragma once
#include "aclnn_util.h"

// lossOut = log(sumExpLogits) - predictedLogits, and softMaxOut = exp(vocabParallelLogits - logitsMax) / sumExpLogits.
// The inputs are those that aclnnFusedLinearOnlineMaxSum gives, once the devices have combined them.
ACLNN_PAIR(nn, aclnnFusedCrossEntropyLossWithMaxSum, const aclTensor* logitsMax, const aclTensor* sumExpLogits,
           const aclTensor* predictedLogits, float labelSmoothing, const aclTensor* inputOptional,
           const aclTensor* weightOptional, const aclTensor* vocabParallelLogitsOptional, aclTensor* lossOut,
           aclTensor* softMaxOutOptional);
