#pragma once
#include "aclnn_util.h"

// aclnnMhcPre. Under a chip profile, innerPrecise 1 rounds the factors of hMix to HF32.
ACLNN_PAIR(transformer, aclnnMhcPreV2, const aclTensor* x, const aclTensor* phi, const aclTensor* alpha,
           const aclTensor* bias, const aclTensor* gammaOptional, double normEps, double hcEps, int64_t innerPrecise,
           aclTensor* hIn, aclTensor* hPost, aclTensor* hRes, aclTensor* invRmsOptional, aclTensor* hMixOptional,
           aclTensor* hPreOptional);
