#pragma once
#include "aclnn_util.h"

// Those gradients of the input, gamma and beta in aclnnGroupNorm that outputMask asks for.
ACLNN_PAIR(nn, aclnnGroupNormBackward, const aclTensor* gradOut, const aclTensor* input, const aclTensor* mean,
           const aclTensor* rstd, const aclTensor* gamma, int64_t N, int64_t C, int64_t HxW, int64_t group,
           const aclBoolArray* outputMask, aclTensor* gradInput, aclTensor* gradGammaOut, aclTensor* gradBetaOut);
