#pragma once
#include "aclnn_util.h"

// -weight[target] * self[target], with the classes on axis 1. A mean divides by the total weight.
ACLNN_PAIR(nn, aclnnNLLLoss2d, const aclTensor* self, const aclTensor* target, const aclTensor* weight,
           int64_t reduction, int64_t ignoreIndex, aclTensor* out, aclTensor* totalWeightOut);
