#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSilu.
ACLNN_PAIR(nn, aclnnSiluBackward, const aclTensor* gradOutput, const aclTensor* self, aclTensor* gradInput);
