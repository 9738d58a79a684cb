#pragma once
#include "aclnn_util.h"

// The gradient of aclnnCircularPad3d.
ACLNN_PAIR(math, aclnnCircularPad3dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* padding, aclTensor* gradInput);
