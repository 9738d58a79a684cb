#pragma once
#include "aclnn_util.h"

// The projections before latent attention. RmsNorm(tokenX weightDq) weightUqQr gives each head a plain part, which
// weightUk multiplies, and a rotary part. tokenX weightDkvKr gives a part that is normalised and a rotary part, which
// go to slot cacheIndex of the two caches. A rotation first puts the even elements before the odd ones. Before integer
// weights, each row is quantised. A cache holds value * scale.
ACLNN_PAIR(transformer, aclnnMlaProlog, const aclTensor* tokenX, const aclTensor* weightDq, const aclTensor* weightUqQr,
           const aclTensor* weightUk, const aclTensor* weightDkvKr, const aclTensor* rmsnormGammaCq,
           const aclTensor* rmsnormGammaCkv, const aclTensor* ropeSin, const aclTensor* ropeCos,
           const aclTensor* cacheIndex, aclTensor* kvCacheRef, aclTensor* krCacheRef,
           const aclTensor* dequantScaleXOptional, const aclTensor* dequantScaleWDqOptional,
           const aclTensor* dequantScaleWUqQrOptional, const aclTensor* dequantScaleWDkvKrOptional,
           const aclTensor* quantScaleCkvOptional, const aclTensor* quantScaleCkrOptional,
           const aclTensor* smoothScalesCqOptional, double rmsnormEpsilonCq, double rmsnormEpsilonCkv,
           char* cacheModeOptional, const aclTensor* queryOut, const aclTensor* queryRopeOut);
