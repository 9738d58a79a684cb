#pragma once
#include "aclnn_util.h"

// The gradients of x1 + x2, gamma and beta in aclnnAddLayerNorm. dsum is the gradient of its xOut.
ACLNN_PAIR(nn, aclnnAddLayerNormGrad, const aclTensor* dy, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* rstd, const aclTensor* mean, const aclTensor* gamma, const aclTensor* dsumOptional,
           const aclTensor* dxOut, const aclTensor* dgammaOut, const aclTensor* dbetaOut);
