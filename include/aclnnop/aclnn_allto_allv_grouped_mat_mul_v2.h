#pragma once
#include "aclnn_util.h"

// aclnnAlltoAllvGroupedMatMul with a commMode.
ACLNN_PAIR(transformer, aclnnAlltoAllvGroupedMatMulV2, const aclTensor* gmmX, const aclTensor* gmmWeight,
           const aclTensor* sendCountsTensorOptional, const aclTensor* recvCountsTensorOptional,
           const aclTensor* mmXOptional, const aclTensor* mmWeightOptional, const char* group, const char* commMode,
           int64_t epWorldSize, const aclIntArray* sendCounts, const aclIntArray* recvCounts, bool transGmmWeight,
           bool transMmWeight, bool permuteOutFlag, aclTensor* gmmY, aclTensor* mmYOptional,
           aclTensor* permuteOutOptional);
