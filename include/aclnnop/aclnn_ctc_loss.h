#pragma once
#include "aclnn_util.h"

// The loss of connectionist temporal classification, and the forward variables that its gradient needs. Labels that
// cannot be spelt in the time given have an infinite loss, or 0 with zeroInfinity.
ACLNN_PAIR(nn, aclnnCtcLoss, const aclTensor* logProbs, const aclTensor* targets, const aclIntArray* inputLengths,
           const aclIntArray* targetlengths, int64_t blank, bool zeroInfinity, aclTensor* negLogLikelihoodOut,
           aclTensor* logAlphaOut);
