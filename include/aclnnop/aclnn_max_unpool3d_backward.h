#pragma once
#include "aclnn_util.h"

// The gradient of aclnnMaxUnpool3d. stride and padding do not change the result.
ACLNN_PAIR(nn, aclnnMaxUnpool3dBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* indices,
           const aclIntArray* outputSize, const aclIntArray* stride, const aclIntArray* padding, aclTensor* out);
