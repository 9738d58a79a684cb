#pragma once
#include "aclnn_util.h"

// The gradient of aclnnAdaptiveMaxPool2d.
ACLNN_PAIR(nn, aclnnAdaptiveMaxPool2dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclTensor* indices, aclTensor* gradInput);
