#pragma once
#include "aclnn_util.h"

// out = the mean over dim of self, converted to dtype. No dim means all.
ACLNN_PAIR(math, aclnnMean, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclDataType dtype,
           aclTensor* out);

// The same in self's dtype. With noopWithEmptyAxes, no dim means none.
ACLNN_PAIR(math, aclnnMeanV2, const aclTensor* self, const aclIntArray* dim, bool keepDim, bool noopWithEmptyAxes,
           aclTensor* out);
