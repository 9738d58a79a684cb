#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSoftMarginLoss.
ACLNN_PAIR(nn, aclnnSoftMarginLossBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
           int64_t reduction, aclTensor* out);
