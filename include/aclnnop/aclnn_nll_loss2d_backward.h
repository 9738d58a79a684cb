#pragma once
#include "aclnn_util.h"

// The gradient of aclnnNLLLoss2d. self gives only the shape.
ACLNN_PAIR(nn, aclnnNLLLoss2dBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
           const aclTensor* weight, int64_t reduction, int64_t ignoreIndex, aclTensor* totalWeight, aclTensor* out);
