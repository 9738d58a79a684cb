#pragma once
#include "aclnn_util.h"

// The variance over dim, with a divisor of n - correction, and the mean.
ACLNN_PAIR(math, aclnnVarMean, const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepdim,
           aclTensor* varOut, aclTensor* meanOut);
