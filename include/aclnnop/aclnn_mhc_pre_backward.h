#pragma once
#include "aclnn_util.h"

// The gradients of aclnnMhcPre with an alpha of three. gradXPost is added to gradX. Without gamma, gradGamma is 0.
ACLNN_PAIR(transformer, aclnnMhcPreBackward, const aclTensor* x, const aclTensor* phi, const aclTensor* alpha,
           const aclTensor* gradHIn, const aclTensor* gradHPost, const aclTensor* gradHRes, const aclTensor* invRms,
           const aclTensor* hMix, const aclTensor* hPre, const aclTensor* hPost, const aclTensor* gammaOptional,
           const aclTensor* gradXPostOptional, float hcEps, aclTensor* gradX, aclTensor* gradPhi, aclTensor* gradAlpha,
           aclTensor* gradBias, aclTensor* gradGammaOptional);
