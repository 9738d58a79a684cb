#pragma once
#include "aclnn_util.h"

// out = the standard deviation over dim, with a divisor of n - correction.
ACLNN_PAIR(math, aclnnStd, const aclTensor* self, const aclIntArray* dim, const int64_t correction, bool keepdim,
           aclTensor* out);
