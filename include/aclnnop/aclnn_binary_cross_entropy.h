#pragma once
#include "aclnn_util.h"

// The cross entropy of probabilities self against target. reduction: 0 none, 1 mean, 2 sum.
ACLNN_PAIR(nn, aclnnBinaryCrossEntropy, const aclTensor* self, const aclTensor* target, const aclTensor* weight,
           int64_t reduction, aclTensor* out);
