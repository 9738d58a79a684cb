#pragma once
#include "aclnn_util.h"

// Zeroes each element with probability p and divides the others by 1 - p. A bit of maskOut is 1 for one that is kept. A
// chip leaves the mask unwritten if p is 0 or 1, or outside training.
ACLNN_PAIR(math, aclnnDropout, const aclTensor* input, double p, bool train, int64_t seed, int64_t offset,
           aclTensor* out, aclTensor* maskOut);
