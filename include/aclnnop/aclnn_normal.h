#pragma once
#include "aclnn_util.h"

// Fills selfRef from a normal distribution.
ACLNN_PAIR(math, aclnnInplaceNormal, const aclTensor* selfRef, float mean, float std, int64_t seed, int64_t offset);
// aclnnInplaceNormal, with the seed and the offset in device memory.
ACLNN_PAIR(math, aclnnInplaceNormalTensor, const aclTensor* selfRef, float mean, float std, const aclTensor* seedTensor,
           const aclTensor* offsetTensor, int64_t offset);
