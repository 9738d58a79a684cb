#pragma once
#include "aclnn_util.h"

// aclnnGroupedMatMulAlltoAllv of small floats. In mode 1 each side has one scale, or one for each expert, and in mode 6
// MX scales.
ACLNN_PAIR(transformer, aclnnQuantGroupedMatMulAlltoAllv, const aclTensor* gmmX, const aclTensor* gmmWeight,
           const aclTensor* gmmXScale, const aclTensor* gmmWeightScale, const aclTensor* sendCountsTensorOptional,
           const aclTensor* recvCountsTensorOptional, const aclTensor* mmXOptional, const aclTensor* mmWeightOptional,
           const aclTensor* mmXScaleOptional, const aclTensor* mmWeightScaleOptional,
           const aclTensor* commQuantScaleOptional, int64_t gmmXQuantMode, int64_t gmmWeightQuantMode,
           int64_t mmXQuantMode, int64_t mmWeightQuantMode, int64_t commQuantMode, int64_t commQuantDtype,
           int64_t groupSize, const char* group, int64_t epWorldSize, const aclIntArray* sendCounts,
           const aclIntArray* recvCounts, bool transGmmWeight, bool transMmWeight, aclTensor* y,
           aclTensor* mmYOptional);
