#pragma once
#include "aclnn_util.h"

// aclnnMoeDistributeCombineV3 with a performanceInfo.
ACLNN_PAIR(transformer, aclnnMoeDistributeCombineV4, const aclTensor* expandX, const aclTensor* expertIds,
           const aclTensor* assistInfoForCombine, const aclTensor* epSendCounts, const aclTensor* expertScales,
           const aclTensor* tpSendCountsOptional, const aclTensor* xActiveMaskOptional,
           const aclTensor* activationScaleOptional, const aclTensor* weightScaleOptional,
           const aclTensor* groupListOptional, const aclTensor* expandScalesOptional,
           const aclTensor* sharedExpertXOptional, const aclTensor* elasticInfoOptional, const aclTensor* oriXOptional,
           const aclTensor* constExpertAlpha1Optional, const aclTensor* constExpertAlpha2Optional,
           const aclTensor* constExpertVOptional, const aclTensor* performanceInfoOptional, const char* groupEp,
           int64_t epWorldSize, int64_t epRankId, int64_t moeExpertNum, const char* groupTp, int64_t tpWorldSize,
           int64_t tpRankId, int64_t expertShardType, int64_t sharedExpertNum, int64_t sharedExpertRankNum,
           int64_t globalBs, int64_t outDtype, int64_t commQuantMode, int64_t groupListType, const char* commAlg,
           int64_t zeroExpertNum, int64_t copyExpertNum, int64_t constExpertNum, aclTensor* xOut);
