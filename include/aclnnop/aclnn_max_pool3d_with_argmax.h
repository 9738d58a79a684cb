#pragma once
#include "aclnn_util.h"

// The greatest element of each sliding window, and its row-major place in its image.
ACLNN_PAIR(nn, aclnnMaxPool3dWithArgmax, const aclTensor* self, const aclIntArray* kernelSize,
           const aclIntArray* stride, const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode,
           aclTensor* out, aclTensor* indices);
