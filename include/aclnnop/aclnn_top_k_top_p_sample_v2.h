#pragma once
#include "aclnn_util.h"

// As aclnnTopKTopPSample, and a candidate needs minPs times the greatest probability. ksMax, rounded up to a multiple
// of 8, lowers the limit of topK. Without inputIsLogits, logits holds probabilities, and 0 takes the place of -inf.
// With isNeedSampleResult, logitsIdx and logitsSortMasked list the candidates and their probabilities, and then zeros.
ACLNN_PAIR(nn, aclnnTopKTopPSampleV2, const aclTensor* logits, const aclTensor* topK, const aclTensor* topP,
           const aclTensor* q, const aclTensor* minPs, double eps, bool isNeedLogits, int64_t topKGuess, int64_t ksMax,
           bool inputIsLogits, bool isNeedSampleResult, const aclTensor* logitsSelectIdx,
           const aclTensor* logitsTopKpSelect, const aclTensor* logitsIdx, const aclTensor* logitsSortMasked);
