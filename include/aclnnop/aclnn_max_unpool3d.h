#pragma once
#include "aclnn_util.h"

// Images of zeros, with each element of self at the place that indices gives. outputSize settles the shape, so stride
// and padding do not change the result.
ACLNN_PAIR(nn, aclnnMaxUnpool3d, const aclTensor* self, const aclTensor* indices, const aclIntArray* outputSize,
           const aclIntArray* stride, const aclIntArray* padding, aclTensor* outRef);
