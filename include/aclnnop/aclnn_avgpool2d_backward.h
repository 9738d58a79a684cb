#pragma once
#include "aclnn_util.h"

// The gradient of aclnnAvgPool2d. No cubeMathType changes the result.
ACLNN_PAIR(nn, aclnnAvgPool2dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* kernelSize, const aclIntArray* stride, const aclIntArray* padding, bool ceilMode,
           bool countIncludePad, int64_t divisorOverride, int8_t cubeMathType, aclTensor* gradInput);
