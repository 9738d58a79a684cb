#pragma once
#include "aclnn_util.h"

// The gradient of aclnnReflectionPad1d.
ACLNN_PAIR(math, aclnnReflectionPad1dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* padding, aclTensor* gradInput);
