#pragma once
#include "aclnn_util.h"

// The gradient of aclnnReflectionPad3d.
ACLNN_PAIR(math, aclnnReflectionPad3dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* padding, aclTensor* gradInput);
