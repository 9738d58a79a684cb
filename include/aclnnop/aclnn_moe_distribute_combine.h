#pragma once
#include "aclnn_util.h"

// The way back from aclnnMoeDistributeDispatch. x = for each token, the sum of its experts' rows of expandX times
// expertScales, plus those of the shared experts. tpSendCounts and expandScales repeat what the other inputs say, and
// are not read.
ACLNN_PAIR(transformer, aclnnMoeDistributeCombine, const aclTensor* expandX, const aclTensor* expertIds,
           const aclTensor* expandIdx, const aclTensor* epSendCounts, const aclTensor* expertScales,
           const aclTensor* tpSendCounts, const aclTensor* xActiveMask, const aclTensor* activationScale,
           const aclTensor* weightScale, const aclTensor* groupList, const aclTensor* expandScales, const char* groupEp,
           int64_t epWorldSize, int64_t epRankId, int64_t moeExpertNum, const char* groupTp, int64_t tpWorldSize,
           int64_t tpRankId, int64_t expertShardType, int64_t sharedExpertNum, int64_t sharedExpertRankNum,
           int64_t globalBs, int64_t outDtype, int64_t commQuantMode, int64_t groupListType, aclTensor* x);
