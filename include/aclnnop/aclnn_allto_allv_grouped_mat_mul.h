#pragma once
#include "aclnn_util.h"

// Sends the rows of gmmX to the experts of each rank, as sendCounts[rank][expert] says. permuteOut has those that
// arrive, by expert and then by rank, and gmmY their products with gmmWeight[expert]. mmY = mmX mmWeight.
ACLNN_PAIR(transformer, aclnnAlltoAllvGroupedMatMul, const aclTensor* gmmX, const aclTensor* gmmWeight,
           const aclTensor* sendCountsTensorOptional, const aclTensor* recvCountsTensorOptional,
           const aclTensor* mmXOptional, const aclTensor* mmWeightOptional, const char* group, int64_t epWorldSize,
           const aclIntArray* sendCounts, const aclIntArray* recvCounts, bool transGmmWeight, bool transMmWeight,
           bool permuteOutFlag, aclTensor* gmmY, aclTensor* mmYOptional, aclTensor* permuteOutOptional);
