#pragma once
#include "aclnn_util.h"

// The gradient of taking windows of `size` elements, `step` apart, along dim of a tensor of shape inputSizes. On a chip
// dim is one of the last two axes.
ACLNN_PAIR(math, aclnnUnfoldGrad, const aclTensor* gradOut, const aclIntArray* inputSizes, int64_t dim, int64_t size,
           int64_t step, const aclTensor* gradIn);
