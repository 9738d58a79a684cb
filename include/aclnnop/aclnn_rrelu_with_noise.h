#pragma once
#include "aclnn_util.h"

// Multiplies elements that are not positive by a slope from lower to upper. In training it is random, and noise keeps
// it. Otherwise it is their mean, and noise is left as it is.
ACLNN_PAIR(nn, aclnnRReluWithNoise, const aclTensor* self, const aclTensor* noise, const aclScalar* lower,
           const aclScalar* upper, bool training, int64_t seed, int64_t offset, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceRReluWithNoise, const aclTensor* self, const aclTensor* noise, const aclScalar* lower,
           const aclScalar* upper, bool training, int64_t seed, int64_t offset);
