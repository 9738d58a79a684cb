#pragma once
#include "aclnn_util.h"

// The gradients of aclnnFusedCrossEntropyLossWithMaxSum's loss for the input and weight of
// aclnnFusedLinearOnlineMaxSum. Without softmax, it is computed again from logitsMax and sumExpLogits.
ACLNN_PAIR(nn, aclnnFusedLinearCrossEntropyLossGrad, const aclTensor* grad, const aclTensor* input,
           const aclTensor* weight, const aclTensor* targetMask, const aclTensor* maskedTarget, float labelSmoothing,
           const aclTensor* logitsMaxOptional, const aclTensor* sumExpLogitsOptional, const aclTensor* softmaxOptional,
           aclTensor* inputGradOut, aclTensor* weightGradOut);
