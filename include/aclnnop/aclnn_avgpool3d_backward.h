#pragma once
#include "aclnn_util.h"

// The gradient of aclnnAvgPool3d.
ACLNN_PAIR(nn, aclnnAvgPool3dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* kernelSize, const aclIntArray* stride, const aclIntArray* padding, bool ceilMode,
           bool countIncludePad, int64_t divisorOverride, aclTensor* output);
