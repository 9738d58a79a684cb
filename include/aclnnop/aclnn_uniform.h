#pragma once
#include "aclnn_util.h"

// Fills selfRef evenly from [from, to), which its dtype must reach.
ACLNN_PAIR(math, aclnnInplaceUniform, const aclTensor* selfRef, double from, double to, uint64_t seed, uint64_t offset);
// aclnnInplaceUniform, with the seed and the offset in device memory.
ACLNN_PAIR(math, aclnnInplaceUniformTensor, const aclTensor* selfRef, double from, double to,
           const aclTensor* seedTensor, const aclTensor* offsetTensor, uint64_t offset);
