#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSmoothL1Loss.
ACLNN_PAIR(nn, aclnnSmoothL1LossBackward, const aclTensor* gradOut, const aclTensor* self, const aclTensor* target,
           int64_t reduction, float beta, aclTensor* gradInput);
