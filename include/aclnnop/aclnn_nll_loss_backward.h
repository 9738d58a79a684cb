#pragma once
#include "aclnn_util.h"

// The gradient of aclnnNLLLoss. self gives only the shape.
ACLNN_PAIR(nn, aclnnNLLLossBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
           const aclTensor* weight, int64_t reduction, int64_t ignoreIndex, const aclTensor* totalWeight,
           aclTensor* out);
