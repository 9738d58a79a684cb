#pragma once
#include "aclnn_util.h"

// The inverse of each matrix.
ACLNN_PAIR(nn, aclnnInverse, const aclTensor* self, aclTensor* out);
