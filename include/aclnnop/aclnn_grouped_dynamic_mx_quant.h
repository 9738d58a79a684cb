#pragma once
#include "aclnn_util.h"

// aclnnDynamicMxQuant down the rows of x: [M, N], with new blocks in each of the groups that end at groupIndex. mxscale
// is [M / 64 + groups, N, 2], in which group i begins at its first row / 64 + i. Unused scales and later rows are 0.
ACLNN_PAIR(nn, aclnnGroupedDynamicMxQuant, const aclTensor* x, const aclTensor* groupIndex, const char* roundMode,
           int64_t dstType, int64_t blocksize, const aclTensor* y, const aclTensor* mxscale);
