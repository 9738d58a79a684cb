#pragma once
#include "aclnn_util.h"

// Each sliding window of self as a column of out.
ACLNN_PAIR(math, aclnnIm2col, const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* dilation,
           const aclIntArray* padding, const aclIntArray* stride, const aclTensor* out);
