#pragma once
#include "aclnn_util.h"

// Fills selfRef from the exponential distribution of rate lambda. The seed is in seedTensor, and the offset is
// offsetTensor + offset.
ACLNN_PAIR(math, aclnnStatelessExponentialTensor, aclTensor* selfRef, const aclTensor* seedTensor,
           const aclTensor* offsetTensor, int64_t offset, double lambda);
