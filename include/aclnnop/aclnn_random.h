#pragma once
#include "aclnn_util.h"

// Fills selfRef with whole numbers from `from` to `to` - 1, which its dtype must reach.
ACLNN_PAIR(math, aclnnInplaceRandom, const aclTensor* selfRef, int64_t from, int64_t to, int64_t seed, int64_t offset);
// aclnnInplaceRandom, with the seed and the offset in device memory.
ACLNN_PAIR(math, aclnnInplaceRandomTensor, const aclTensor* selfRef, int64_t from, int64_t to,
           const aclTensor* seedTensor, const aclTensor* offsetTensor, int64_t offset);

// Fills selfRef with whole numbers, from 0 to the greatest up to which its dtype holds every one.
ACLNN_PAIR(math, aclnnInplaceRandomWithoutFromTo, const aclTensor* selfRef, int64_t seed, int64_t offset);
// aclnnInplaceRandomWithoutFromTo, with the seed and the offset in device memory.
ACLNN_PAIR(math, aclnnInplaceRandomWithoutFromToTensor, const aclTensor* selfRef, const aclTensor* seedTensor,
           const aclTensor* offsetTensor, int64_t offset);
