#pragma once
#include "aclnn_util.h"

// out = the variance over dim, with a divisor of n, or n - 1 if unbiased.
ACLNN_PAIR(math, aclnnVar, const aclTensor* self, const aclIntArray* dim, bool unbiased, bool keepdim, aclTensor* out);

// out = the variance over dim, with a divisor of n - correction.
ACLNN_PAIR(math, aclnnVarCorrection, const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepdim,
           aclTensor* out);
