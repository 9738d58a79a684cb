#pragma once
#include "aclnn_util.h"

// out = the greatest of self over dim. No dim means all.
ACLNN_PAIR(math, aclnnAmax, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclTensor* out);
