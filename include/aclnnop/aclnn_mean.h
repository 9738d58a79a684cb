#pragma once
#include "aclnn_util.h"

// out = the mean over dim of self, converted to dtype, which must be castable to out. A mean of integers is truncated.
ACLNN_PAIR(math, aclnnMean, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype,
           aclTensor* out);

// out = the mean over dim of self. No dim means all, or none with noopWithEmptyAxes. A mean of integers is truncated.
ACLNN_PAIR(math, aclnnMeanV2, const aclTensor* self, const aclIntArray* dim, bool keepDim, bool noopWithEmptyAxes,
           aclTensor* out);
