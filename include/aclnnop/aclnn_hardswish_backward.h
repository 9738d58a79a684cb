#pragma once
#include "aclnn_util.h"

// The gradient of aclnnHardswish, with the slopes of the curved part at -3 and 3.
ACLNN_PAIR(nn, aclnnHardswishBackward, const aclTensor* gradOutput, const aclTensor* self, aclTensor* out);
