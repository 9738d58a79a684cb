#pragma once
#include "aclnn_util.h"

// Replaces each expert by one of its replicas. Its row of eplbTable has their count n, and then the replicas.
// balanceMode 0 takes replica localRankId / ceil(worldSize / n), and 1 takes replica t % n for token t.
// balancedActiveMask is false where activeMask is, and where a scale is below pruningThreshold times the sum of its
// token's scales.
ACLNN_PAIR(transformer, aclnnMoeUpdateExpert, const aclTensor* expertIds, const aclTensor* eplbTable,
           const aclTensor* expertScalesOptional, const aclTensor* pruningThresholdOptional,
           const aclTensor* activeMaskOptional, int64_t localRankId, int64_t worldSize, int64_t balanceMode,
           aclTensor* balancedExpertIds, aclTensor* balancedActiveMask);
