#pragma once
#include "aclnn_util.h"

// aclnnAlltoAllvQuantGroupedMatMul with a commMode.
ACLNN_PAIR(transformer, aclnnAlltoAllvQuantGroupedMatMulV2, const aclTensor* gmmX, const aclTensor* gmmWeight,
           const aclTensor* gmmXScale, const aclTensor* gmmWeightScale, const aclTensor* sendCountsTensorOptional,
           const aclTensor* recvCountsTensorOptional, const aclTensor* mmXOptional, const aclTensor* mmWeightOptional,
           const aclTensor* mmXScaleOptional, const aclTensor* mmWeightScaleOptional, int64_t gmmXQuantMode,
           int64_t gmmWeightQuantMode, int64_t mmXQuantMode, int64_t mmWeightQuantMode, const char* group,
           const char* commMode, int64_t epWorldSize, const aclIntArray* sendCounts, const aclIntArray* recvCounts,
           bool transGmmWeight, bool transMmWeight, int64_t groupSize, bool permuteOutFlag, aclTensor* gmmY,
           aclTensor* mmYOptional, aclTensor* permuteOutOptional);
