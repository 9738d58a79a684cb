#pragma once
#include "aclnn_util.h"

// The gradient of aclnnMaxUnpool2d.
ACLNN_PAIR(nn, aclnnMaxUnpool2dBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* indices,
           const aclIntArray* outputSize, aclTensor* out);
