#pragma once
#include "aclnn_util.h"

// aclnnAlltoAllvGroupedMatMul of small floats. In mode 1 each side has one scale, or one for each expert, and in mode 6
// MX scales.
ACLNN_PAIR(transformer, aclnnAlltoAllvQuantGroupedMatMul, const aclTensor* gmmX, const aclTensor* gmmWeight,
           const aclTensor* gmmXScale, const aclTensor* gmmWeightScale, const aclTensor* sendCountsTensorOptional,
           const aclTensor* recvCountsTensorOptional, const aclTensor* mmXOptional, const aclTensor* mmWeightOptional,
           const aclTensor* mmXScaleOptional, const aclTensor* mmWeightScaleOptional, int64_t gmmXQuantMode,
           int64_t gmmWeightQuantMode, int64_t mmXQuantMode, int64_t mmWeightQuantMode, const char* group,
           int64_t epWorldSize, const aclIntArray* sendCounts, const aclIntArray* recvCounts, bool transGmmWeight,
           bool transMmWeight, int64_t groupSize, bool permuteOutFlag, aclTensor* gmmY, aclTensor* mmYOptional,
           aclTensor* permuteOutOptional);
