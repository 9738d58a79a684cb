#pragma once
#include "aclnn_util.h"

// Adds to each matrix of yRef, which is [E, M, N] or [E * M, N], the product of x and weight over one group of the
// summed axis. groupList holds where each group ends. x is [M, K], or [K, M] with transposeX, and weight is [K, N], or
// [N, K] with transposeWeight.
ACLNN_PAIR(transformer, aclnnGroupedMatmulAdd, const aclTensor* x, const aclTensor* weight, const aclTensor* groupList,
           aclTensor* yRef, bool transposeX, bool transposeWeight, int64_t groupType);
