#pragma once
#include "aclnn_util.h"

// The gradient of aclnnBinaryCrossEntropy.
ACLNN_PAIR(nn, aclnnBinaryCrossEntropyBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclTensor* target, const aclTensor* weightOptional, int64_t reduction, aclTensor* out);
