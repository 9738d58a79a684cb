#pragma once
#include "aclnn_util.h"

// aclnnDropout in training.
ACLNN_PAIR(math, aclnnDropoutV3, const aclTensor* input, const aclTensor* optionalNoiseShape, double p, int64_t seed,
           int64_t offset, aclTensor* out, aclTensor* maskOut);
