#pragma once
#include "aclnn_util.h"

// A batch's statistics from each device's sums, sums of squares and count. The running mean and variance move toward
// them by momentum; as in PyTorch, that variance is the unbiased one.
ACLNN_PAIR(nn, aclnnSyncBatchNormGatherStats, const aclTensor* totalSum, const aclTensor* totalSquareSum,
           const aclTensor* sampleCount, aclTensor* mean, aclTensor* variance, float momentum, float eps,
           aclTensor* batchMean, aclTensor* batchInvstd);
