#pragma once
#include "aclnn_util.h"

// aclnnKvRmsNormRopeCache. If v is given, that goes to ckvCacheRef, and all of kv is normalised and goes to kCacheRef,
// with its first elements rotated.
ACLNN_PAIR(transformer, aclnnKvRmsNormRopeCacheV2, const aclTensor* kv, const aclTensor* gamma, const aclTensor* cos,
           const aclTensor* sin, const aclTensor* index, aclTensor* kCacheRef, aclTensor* ckvCacheRef,
           const aclTensor* kRopeScaleOptional, const aclTensor* ckvScaleOptional, const aclTensor* kRopeOffsetOptional,
           const aclTensor* cKvOffsetOptional, const aclTensor* vOptional, double epsilon, char* cacheModeOptional,
           bool isOutputKv, aclTensor* kRopeOut, aclTensor* cKvOut);
