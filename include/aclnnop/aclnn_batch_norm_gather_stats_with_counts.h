#pragma once
#include "aclnn_util.h"

// Joins several devices' results of aclnnBatchNormStats, and updates the running statistics. input gives only the dtype
// and the number of channels.
ACLNN_PAIR(nn, aclnnBatchNormGatherStatsWithCounts, const aclTensor* input, const aclTensor* mean,
           const aclTensor* invstd, aclTensor* runningMean, aclTensor* runningVar, double momentum, double eps,
           const aclTensor* counts, aclTensor* meanAll, aclTensor* invstdAll);
