#pragma once
#include "aclnn_util.h"

// The cross entropy of sigmoid(self) against target.
ACLNN_PAIR(nn, aclnnBinaryCrossEntropyWithLogits, const aclTensor* self, const aclTensor* target,
           const aclTensor* weightOptional, const aclTensor* posWeightOptional, int64_t reduction, aclTensor* out);
