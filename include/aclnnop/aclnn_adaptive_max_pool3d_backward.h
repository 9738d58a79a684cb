#pragma once
#include "aclnn_util.h"

// The gradient of aclnnAdaptiveMaxPool3d.
ACLNN_PAIR(nn, aclnnAdaptiveMaxPool3dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclTensor* indices, aclTensor* gradInput);
