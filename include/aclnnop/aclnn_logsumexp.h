#pragma once
#include "aclnn_util.h"

// out = log(sum of exp(self) over dim).
ACLNN_PAIR(math, aclnnLogSumExp, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclTensor* out);
