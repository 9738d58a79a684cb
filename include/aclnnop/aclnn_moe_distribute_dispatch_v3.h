#pragma once
#include "aclnn_util.h"

// aclnnMoeDistributeDispatchV2. The zero, copy and constant experts follow the routed ones in that order, and their
// tokens are not sent.
ACLNN_PAIR(transformer, aclnnMoeDistributeDispatchV3, const aclTensor* x, const aclTensor* expertIds,
           const aclTensor* scalesOptional, const aclTensor* xActiveMaskOptional, const aclTensor* expertScalesOptional,
           const aclTensor* elasticInfoOptional, const char* groupEp, int64_t epWorldSize, int64_t epRankId,
           int64_t moeExpertNum, const char* groupTp, int64_t tpWorldSize, int64_t tpRankId, int64_t expertShardType,
           int64_t sharedExpertNum, int64_t sharedExpertRankNum, int64_t quantMode, int64_t globalBs,
           int64_t expertTokenNumsType, const char* commAlg, int64_t zeroExpertNum, int64_t copyExpertNum,
           int64_t constExpertNum, aclTensor* expandXOut, aclTensor* dynamicScalesOut,
           aclTensor* assistInfoForCombineOut, aclTensor* expertTokenNumsOut, aclTensor* epRecvCountsOut,
           aclTensor* tpRecvCountsOut, aclTensor* expandScalesOut);
