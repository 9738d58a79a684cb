#pragma once
#include "aclnn_util.h"

// The gradient of aclnnAdaptiveAvgPool2d.
ACLNN_PAIR(nn, aclnnAdaptiveAvgPool2dBackward, const aclTensor* gradOutput, const aclTensor* self, aclTensor* out);
