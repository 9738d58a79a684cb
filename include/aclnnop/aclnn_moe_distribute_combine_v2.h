#pragma once
#include "aclnn_util.h"

// aclnnMoeDistributeCombine, plus sharedExpertX.
ACLNN_PAIR(transformer, aclnnMoeDistributeCombineV2, const aclTensor* expandX, const aclTensor* expertIds,
           const aclTensor* assistInfoForCombine, const aclTensor* epSendCounts, const aclTensor* expertScales,
           const aclTensor* tpSendCountsOptional, const aclTensor* xActiveMaskOptional,
           const aclTensor* activationScaleOptional, const aclTensor* weightScaleOptional,
           const aclTensor* groupListOptional, const aclTensor* expandScalesOptional,
           const aclTensor* sharedExpertXOptional, const char* groupEp, int64_t epWorldSize, int64_t epRankId,
           int64_t moeExpertNum, const char* groupTp, int64_t tpWorldSize, int64_t tpRankId, int64_t expertShardType,
           int64_t sharedExpertNum, int64_t sharedExpertRankNum, int64_t globalBs, int64_t outDtype,
           int64_t commQuantMode, int64_t groupListType, const char* commAlg, aclTensor* xOut);
