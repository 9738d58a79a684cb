#pragma once
#include "aclnn_util.h"

// The standard deviation over dim, with a divisor of n - correction, and the mean.
ACLNN_PAIR(math, aclnnStdMeanCorrection, const aclTensor* self, const aclIntArray* dim, int64_t correction,
           bool keepdim, aclTensor* stdOut, aclTensor* meanOut);
