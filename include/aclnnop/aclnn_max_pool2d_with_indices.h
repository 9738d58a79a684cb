#pragma once
#include "aclnn_util.h"

// The greatest element of each sliding window, and its row-major place in its image.
ACLNN_PAIR(nn, aclnnMaxPool2dWithIndices, const aclTensor* self, const aclIntArray* kernelSize,
           const aclIntArray* stride, const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode,
           aclTensor* out, aclTensor* indices);

// The greatest element of each sliding window, and a mask that only aclnnMaxPool2dWithMaskBackward reads. It has the
// shape of a chip's, but other contents.
ACLNN_PAIR(nn, aclnnMaxPool2dWithMask, const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* stride,
           const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode, aclTensor* out, aclTensor* indices);
