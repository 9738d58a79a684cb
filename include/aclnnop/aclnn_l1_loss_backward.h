#pragma once
#include "aclnn_util.h"

// The gradient of aclnnL1Loss.
ACLNN_PAIR(nn, aclnnL1LossBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
           int64_t reduction, aclTensor* gradInput);
