#pragma once
#include "aclnn_util.h"

// Sends each token of x to the ranks of its experts. expandX has those that arrive, by expert and then by rank, and
// then zeros; expandScales has their expertScales. epRecvCounts has the running totals in that order, and
// expertTokenNums each expert's count, or for a type of 0 the running totals. expandIdx numbers each choice among those
// of its expert. A quantMode of 1 rounds x * scales, and 2 first divides each row by its dynamicScales, the peak over
// the greatest code. 3 does so for each 128 columns, and 4 makes the OCP's MX format. Under 0, the scales of a token of
// codes travel with it.
ACLNN_PAIR(transformer, aclnnMoeDistributeDispatch, const aclTensor* x, const aclTensor* expertIds,
           const aclTensor* scales, const aclTensor* xActiveMask, const aclTensor* expertScales, const char* groupEp,
           int64_t epWorldSize, int64_t epRankId, int64_t moeExpertNum, const char* groupTp, int64_t tpWorldSize,
           int64_t tpRankId, int64_t expertShardType, int64_t sharedExpertNum, int64_t sharedExpertRankNum,
           int64_t quantMode, int64_t globalBs, int64_t expertTokenNumsType, aclTensor* expandX,
           aclTensor* dynamicScales, aclTensor* expandIdx, aclTensor* expertTokenNums, aclTensor* epRecvCounts,
           aclTensor* tpRecvCounts, aclTensor* expandScales);
