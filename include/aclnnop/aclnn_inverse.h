#pragma once
#include "aclnn_util.h"

// The inverse of each matrix. That of a singular one holds infinities or NaN.
ACLNN_PAIR(nn, aclnnInverse, const aclTensor* self, aclTensor* out);
