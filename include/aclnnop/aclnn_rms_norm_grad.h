#pragma once
#include "aclnn_util.h"

// The gradients of x and gamma in aclnnRmsNorm.
ACLNN_PAIR(nn, aclnnRmsNormGrad, const aclTensor* dy, const aclTensor* x, const aclTensor* rstd, const aclTensor* gamma,
           const aclTensor* dxOut, const aclTensor* dgammaOut);
