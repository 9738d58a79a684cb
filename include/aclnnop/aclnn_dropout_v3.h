#pragma once
#include "aclnn_util.h"

// Zeroes each element with probability p and divides the others by 1 - p. A bit of maskOut is 1 for one that is kept.
ACLNN_PAIR(math, aclnnDropoutV3, const aclTensor* input, const aclTensor* optionalNoiseShape, double p, int64_t seed,
           int64_t offset, aclTensor* out, aclTensor* maskOut);
