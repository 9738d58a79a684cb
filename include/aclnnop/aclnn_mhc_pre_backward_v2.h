#pragma once
#include "aclnn_util.h"

// aclnnMhcPreBackward, with the innerPrecise of aclnnMhcPreV2.
ACLNN_PAIR(transformer, aclnnMhcPreBackwardV2, const aclTensor* x, const aclTensor* phi, const aclTensor* alpha,
           const aclTensor* gradHIn, const aclTensor* gradHPost, const aclTensor* gradHRes, const aclTensor* invRms,
           const aclTensor* hMix, const aclTensor* hPre, const aclTensor* hPost, const aclTensor* gammaOptional,
           const aclTensor* gradXPostOptional, float hcEps, int64_t innerPrecise, aclTensor* gradX, aclTensor* gradPhi,
           aclTensor* gradAlpha, aclTensor* gradBias, aclTensor* gradGammaOptional);
