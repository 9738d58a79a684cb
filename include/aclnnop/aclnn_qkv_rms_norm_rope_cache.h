#pragma once
#include "aclnn_util.h"

// Splits each token of qkv into headNums heads of queries, keys and values; qkvSize is B, S, their sum and D. Queries
// and keys go through aclnnRmsNorm, and their halves are rotated. Keys and values go to the slots in index, as in
// aclnnScatterPaKvCache with PA_NZ. A cache of codes takes value / scale + offset.
ACLNN_PAIR(transformer, aclnnQkvRmsNormRopeCache, const aclTensor* qkv, const aclTensor* qGamma,
           const aclTensor* kGamma, const aclTensor* cos, const aclTensor* sin, const aclTensor* index, aclTensor* qOut,
           aclTensor* kCacheRef, aclTensor* vCacheRef, const aclTensor* kScaleOptional, const aclTensor* vScaleOptional,
           const aclTensor* kOffsetOptional, const aclTensor* vOffsetOptional, const aclIntArray* qkvSize,
           const aclIntArray* headNums, double epsilon, char* cacheModeOptional, aclTensor* qOutBeforeQuant,
           aclTensor* kOutBeforeQuant, aclTensor* vOutBeforeQuant);
