#pragma once
#include "aclnn_util.h"

// The gradient of aclnnHardswish, with the slopes of the straight parts at -3 and 3.
ACLNN_PAIR(nn, aclnnHardswishBackwardV2, const aclTensor* gradOutput, const aclTensor* self, aclTensor* out);
