#pragma once
#include "aclnn_util.h"

// The greatest element of each sliding window. Four pads are top, left, bottom and right.
ACLNN_PAIR(nn, aclnnMaxPool, const aclTensor* self, const aclIntArray* kernelShape, const aclIntArray* strides,
           const int64_t autoPad, const aclIntArray* pads, const aclIntArray* dilations, const int64_t ceilMode,
           aclTensor* out);
