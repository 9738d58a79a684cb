#pragma once
#include "aclnn_util.h"

// The gradient of aclnnAdaptiveAvgPool3d.
ACLNN_PAIR(nn, aclnnAdaptiveAvgPool3dBackward, const aclTensor* gradOutput, const aclTensor* self, aclTensor* out);
