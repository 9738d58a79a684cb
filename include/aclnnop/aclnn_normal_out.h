#pragma once
#include "aclnn_util.h"

// Draws from normal distributions, whose parameters broadcast to out. A std that is NaN or negative is a fault.
ACLNN_PAIR(math, aclnnNormalTensorTensor, const aclTensor* mean, const aclTensor* std, int64_t seed, int64_t offset,
           aclTensor* out);
// Draws from normal distributions, whose means broadcast to out.
ACLNN_PAIR(math, aclnnNormalTensorFloat, const aclTensor* mean, float std, int64_t seed, int64_t offset,
           aclTensor* out);
// Draws from normal distributions, whose deviations broadcast to out. One that is NaN or negative is a fault.
ACLNN_PAIR(math, aclnnNormalFloatTensor, float mean, const aclTensor* std, int64_t seed, int64_t offset,
           aclTensor* out);
// Fills out from a normal distribution.
ACLNN_PAIR(math, aclnnNormalFloatFloat, float mean, float std, int64_t seed, int64_t offset, aclTensor* out);
