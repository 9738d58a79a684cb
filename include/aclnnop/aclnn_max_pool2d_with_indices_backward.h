#pragma once
#include "aclnn_util.h"

// The gradient of aclnnMaxPool2dWithIndices.
ACLNN_PAIR(nn, aclnnMaxPool2dWithIndicesBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclTensor* indices, const aclIntArray* kernelSize, const aclIntArray* stride,
           const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode, aclTensor* gradInput);

// The gradient of aclnnMaxPool2dWithMask.
ACLNN_PAIR(nn, aclnnMaxPool2dWithMaskBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclTensor* indices, const aclIntArray* kernelSize, const aclIntArray* stride,
           const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode, aclTensor* gradInput);
