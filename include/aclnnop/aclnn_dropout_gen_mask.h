#pragma once
#include "aclnn_util.h"

// A bit for each element of `shape`, padded to a multiple of 128, that is 0 with probability prob.
ACLNN_PAIR(math, aclnnDropoutGenMask, const aclIntArray* shape, double prob, int64_t seed, int64_t offset,
           aclTensor* out);
// aclnnDropoutGenMask. Under a chip profile, 1 - prob is first rounded to probDataType. Without one it is not, so that
// dropout in place, which calls Bernoulli, drops the same elements.
ACLNN_PAIR(math, aclnnDropoutGenMaskV2, const aclIntArray* shape, double prob, int64_t seed, int64_t offset,
           aclDataType probDataType, aclTensor* out);
// aclnnDropoutGenMaskV2, with the seed and the offset in device memory.
ACLNN_PAIR(math, aclnnDropoutGenMaskV2Tensor, const aclIntArray* shape, double prob, const aclTensor* seedTensor,
           const aclTensor* offsetTensor, int64_t offset, aclDataType probDataType, aclTensor* out);
