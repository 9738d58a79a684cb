#pragma once
#include "aclnn_util.h"

// For each row of weights, the places of numsamples draws. A weight that is NaN, infinite or negative is a fault, and
// so is a row of zeros.
ACLNN_PAIR(math, aclnnMultinomial, const aclTensor* self, int64_t numsamples, bool replacement, int64_t seed,
           int64_t offset, aclTensor* out);
// aclnnMultinomial, with the seed and the offset in device memory.
ACLNN_PAIR(math, aclnnMultinomialTensor, const aclTensor* self, int64_t numsamples, bool replacement,
           const aclTensor* seedTensor, const aclTensor* offsetTensor, int64_t offset, aclTensor* out);
