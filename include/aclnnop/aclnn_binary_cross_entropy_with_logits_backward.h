#pragma once
#include "aclnn_util.h"

// The gradient of aclnnBinaryCrossEntropyWithLogits.
ACLNN_PAIR(nn, aclnnBinaryCrossEntropyWithLogitsBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclTensor* target, const aclTensor* weightOptional, const aclTensor* posWeightOptional,
           int64_t reduction, aclTensor* out);
