#pragma once
#include "aclnn_util.h"

// Fills selfRef with whole numbers from `from` to `to` - 1.
ACLNN_PAIR(math, aclnnInplaceRandom, const aclTensor* selfRef, int64_t from, int64_t to, int64_t seed, int64_t offset);
ACLNN_PAIR(math, aclnnInplaceRandomTensor, const aclTensor* selfRef, int64_t from, int64_t to,
           const aclTensor* seedTensor, const aclTensor* offsetTensor, int64_t offset);

// The same from 0 to the greatest number up to which the dtype holds every whole one.
ACLNN_PAIR(math, aclnnInplaceRandomWithoutFromTo, const aclTensor* selfRef, int64_t seed, int64_t offset);
ACLNN_PAIR(math, aclnnInplaceRandomWithoutFromToTensor, const aclTensor* selfRef, const aclTensor* seedTensor,
           const aclTensor* offsetTensor, int64_t offset);
