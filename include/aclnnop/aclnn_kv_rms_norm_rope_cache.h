#pragma once
#include "aclnn_util.h"

// Of each token of kv, [B, N, S, D], the first part goes through aclnnRmsNorm to ckvCacheRef, and the rest through
// aclnnInterleaveRope to kCacheRef. A cache of codes takes value * scale + offset. index has places in each sequence's
// own cache under Norm, slots under PA, and a slot for each block of tokens under PA_BLK. A negative one is skipped.
// Under NZ, a block holds its slots in pieces of 32 bytes.
ACLNN_PAIR(transformer, aclnnKvRmsNormRopeCache, const aclTensor* kv, const aclTensor* gamma, const aclTensor* cos,
           const aclTensor* sin, const aclTensor* index, aclTensor* kCacheRef, aclTensor* ckvCacheRef,
           const aclTensor* kRopeScaleOptional, const aclTensor* ckvScaleOptional, const aclTensor* kRopeOffsetOptional,
           const aclTensor* cKvOffsetOptional, double epsilon, char* cacheModeOptional, bool isOutputKv,
           aclTensor* kRopeOut, aclTensor* cKvOut);
