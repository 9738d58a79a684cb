#pragma once
#include "aclnn_util.h"

// out = the sum over dim of self, converted to dtype, with NaN as 0.
ACLNN_PAIR(math, aclnnReduceNansum, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype,
           aclTensor* out);
