#pragma once
#include "aclnn_util.h"

// out = the least of self over dim. No dim means all.
ACLNN_PAIR(math, aclnnAmin, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclTensor* out);
