#pragma once
#include "aclnn_util.h"

// Joins several devices' results of aclnnBatchNormStats, and updates the running statistics.
ACLNN_PAIR(nn, aclnnBatchNormGatherStatsWithCounts, const aclTensor* input, const aclTensor* mean,
           const aclTensor* invstd, aclTensor* runningMean, aclTensor* runningVar, double momentum, double eps,
           const aclTensor* counts, aclTensor* meanAll, aclTensor* invstdAll);
