#pragma once
#include "aclnn_util.h"

// As aclnnDropoutV3, for a captured graph: the seed is in seedTensor, and the offset is offsetTensor + offset.
ACLNN_PAIR(math, aclnnDropoutV3Tensor, const aclTensor* input, const aclTensor* optionalNoiseShape, double p,
           const aclTensor* seedTensor, const aclTensor* offsetTensor, int64_t offset, aclTensor* out,
           aclTensor* maskOut);
