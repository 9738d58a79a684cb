#pragma once
#include "aclnn_util.h"

// The gradients of x, gx, beta and gamma in aclnnDeepNorm.
ACLNN_PAIR(nn, aclnnDeepNormGrad, const aclTensor* dy, const aclTensor* x, const aclTensor* gx, const aclTensor* gamma,
           const aclTensor* mean, const aclTensor* rstd, double alpha, const aclTensor* dxOut, const aclTensor* dgxOut,
           const aclTensor* dbetaOut, const aclTensor* dgammaOut);
