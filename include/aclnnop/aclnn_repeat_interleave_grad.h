#pragma once
#include "aclnn_util.h"

// The gradient of RepeatInterleaveWithDim: sums each run of slices along axis.
ACLNN_PAIR(nn, aclnnRepeatInterleaveGrad, const aclTensor* yGrad, const aclTensor* repeats, int64_t axis,
           const aclTensor* out);
