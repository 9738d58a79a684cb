#pragma once
#include "aclnn_util.h"

// Those gradients of input, weight and bias in aclnnLayerNorm that outputMask asks for. The bias's values cannot change
// them.
ACLNN_PAIR(nn, aclnnLayerNormBackward, const aclTensor* gradOut, const aclTensor* input,
           const aclIntArray* normalizedShape, const aclTensor* mean, const aclTensor* rstd,
           const aclTensor* weightOptional, const aclTensor* biasOptional, const aclBoolArray* outputMask,
           aclTensor* gradInputOut, aclTensor* gradWeightOut, aclTensor* gradBiasOut);
