#pragma once
#include "aclnn_util.h"

// Averages over sliding windows. A divisorOverride of 0 means none. No cubeMathType changes the result.
ACLNN_PAIR(nn, aclnnAvgPool2d, const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* strides,
           const aclIntArray* paddings, const bool ceilMode, const bool countIncludePad, const int64_t divisorOverride,
           const int8_t cubeMathType, aclTensor* out);
