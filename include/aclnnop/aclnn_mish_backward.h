#pragma once
#include "aclnn_util.h"

// The gradient of aclnnMish.
ACLNN_PAIR(nn, aclnnMishBackward, const aclTensor* gradOutput, const aclTensor* self, aclTensor* gradInput);
