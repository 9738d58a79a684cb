#pragma once
#include "aclnn_util.h"

// The first step of a cross entropy whose vocabulary is split among devices. Of the logits, input weight^T, it gives
// each row's maximum, its sum of exp(logit - maximum), and its target's logit less the maximum. A target outside
// vocabStartIndex to vocabEndIndex, both included, gives 0 and sets its bit of targetMaskOut, the lowest first.
// maskedTargetOut counts from vocabStartIndex.
ACLNN_PAIR(nn, aclnnFusedLinearOnlineMaxSum, const aclTensor* input, const aclTensor* weight, const aclTensor* target,
           int64_t vocabStartIndex, int64_t vocabEndIndex, aclTensor* logitsMaxLocalOut,
           aclTensor* sumExpLogitsLocalOut, aclTensor* predictedLogitsLocalOut, aclTensor* targetMaskOut,
           aclTensor* maskedTargetOut, aclTensor* vocabParallelLogitsOutOptional);
