#pragma once
#include "aclnn_util.h"

// The gradient of aclnnMseLoss.
ACLNN_PAIR(nn, aclnnMseLossBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
           int64_t reduction, aclTensor* out);
