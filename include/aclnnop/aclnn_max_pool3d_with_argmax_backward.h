#pragma once
#include "aclnn_util.h"

// The gradient of aclnnMaxPool3dWithArgmax. The window must fit the shapes, but indices alone says where it goes.
ACLNN_PAIR(nn, aclnnMaxPool3dWithArgmaxBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclTensor* indices, const aclIntArray* kernelSize, const aclIntArray* stride,
           const aclIntArray* padding, const aclIntArray* dilation, bool ceilMode, aclTensor* gradInput);
