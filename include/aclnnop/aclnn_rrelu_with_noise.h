#pragma once
#include "aclnn_util.h"

// Multiplies elements that are not positive by a slope: in training a random one, which noise keeps, and else the mean.
ACLNN_PAIR(nn, aclnnRReluWithNoise, const aclTensor* self, const aclTensor* noise, const aclScalar* lower,
           const aclScalar* upper, bool training, int64_t seed, int64_t offset, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceRReluWithNoise, const aclTensor* self, const aclTensor* noise, const aclScalar* lower,
           const aclScalar* upper, bool training, int64_t seed, int64_t offset);
