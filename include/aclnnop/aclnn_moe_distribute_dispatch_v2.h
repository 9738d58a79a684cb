#pragma once
#include "aclnn_util.h"

// aclnnMoeDistributeDispatch, where assistInfoForCombineOut begins with expandIdx.
ACLNN_PAIR(transformer, aclnnMoeDistributeDispatchV2, const aclTensor* x, const aclTensor* expertIds,
           const aclTensor* scalesOptional, const aclTensor* xActiveMaskOptional, const aclTensor* expertScalesOptional,
           const char* groupEp, int64_t epWorldSize, int64_t epRankId, int64_t moeExpertNum, const char* groupTp,
           int64_t tpWorldSize, int64_t tpRankId, int64_t expertShardType, int64_t sharedExpertNum,
           int64_t sharedExpertRankNum, int64_t quantMode, int64_t globalBs, int64_t expertTokenNumsType,
           const char* commAlg, aclTensor* expandXOut, aclTensor* dynamicScalesOut, aclTensor* assistInfoForCombineOut,
           aclTensor* expertTokenNumsOut, aclTensor* epRecvCountsOut, aclTensor* tpRecvCountsOut,
           aclTensor* expandScalesOut);
