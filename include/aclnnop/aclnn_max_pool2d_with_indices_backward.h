#pragma once
#include "aclnn_util.h"

// The gradient of aclnnMaxPool2dWithIndices. The window must fit the shapes, but indices alone says where it goes.
ACLNN_PAIR(nn, aclnnMaxPool2dWithIndicesBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclTensor* indices, const aclIntArray* kernelSize, const aclIntArray* stride,
           const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode, aclTensor* gradInput);

// The gradient of aclnnMaxPool2dWithMask.
ACLNN_PAIR(nn, aclnnMaxPool2dWithMaskBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclTensor* indices, const aclIntArray* kernelSize, const aclIntArray* stride,
           const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode, aclTensor* gradInput);
