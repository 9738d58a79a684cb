#pragma once
#include "aclnn_util.h"

// The cross entropy of probabilities self against target. An element of either that is not from 0 to 1 is a fault.
ACLNN_PAIR(nn, aclnnBinaryCrossEntropy, const aclTensor* self, const aclTensor* target, const aclTensor* weight,
           int64_t reduction, aclTensor* out);
