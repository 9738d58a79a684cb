#pragma once
#include "aclnn_util.h"

// out = the sum over dims of self, converted to dtype. No dims means all.
ACLNN_PAIR(math, aclnnReduceSum, const aclTensor* self, const aclIntArray* dims, bool keepDims, aclDataType dtype,
           aclTensor* out);
