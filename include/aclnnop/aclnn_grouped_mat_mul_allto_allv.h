#pragma once
#include "aclnn_util.h"

// The way back from aclnnAlltoAllvGroupedMatMul, with its two lists of counts exchanged. Multiplies the rows of gmmX,
// which are by expert and then by rank, by gmmWeight[expert], and returns them to those ranks. mmY = mmX mmWeight.
ACLNN_PAIR(transformer, aclnnGroupedMatMulAlltoAllv, const aclTensor* gmmX, const aclTensor* gmmWeight,
           const aclTensor* sendCountsTensorOptional, const aclTensor* recvCountsTensorOptional,
           const aclTensor* mmXOptional, const aclTensor* mmWeightOptional, const char* group, int64_t epWorldSize,
           const aclIntArray* sendCounts, const aclIntArray* recvCounts, bool transGmmWeight, bool transMmWeight,
           aclTensor* y, aclTensor* mmYOptional);
