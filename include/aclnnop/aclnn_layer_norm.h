#pragma once
#include "aclnn_util.h"

// out = (input - mean) * rstd * weight + bias over the last axes, where rstd = 1 / sqrt(variance + eps).
ACLNN_PAIR(nn, aclnnLayerNorm, const aclTensor* input, const aclIntArray* normalizedShape,
           const aclTensor* weightOptional, const aclTensor* biasOptional, double eps, aclTensor* out,
           aclTensor* meanOutOptional, aclTensor* rstdOutOptional);

// Computes what aclnnLayerNorm does.
ACLNN_PAIR(nn, aclnnFastLayerNorm, const aclTensor* input, const aclIntArray* normalizedShape,
           const aclTensor* weightOptional, const aclTensor* biasOptional, double eps, aclTensor* out,
           aclTensor* meanOutOptional, aclTensor* rstdOutOptional);

// Computes what aclnnLayerNorm does. No implMode changes the result.
ACLNN_PAIR(nn, aclnnLayerNormWithImplMode, const aclTensor* input, const aclIntArray* normalizedShape,
           const aclTensor* weightOptional, const aclTensor* biasOptional, double eps, aclTensor* out,
           aclTensor* meanOutOptional, aclTensor* rstdOutOptional, int32_t implMode);
