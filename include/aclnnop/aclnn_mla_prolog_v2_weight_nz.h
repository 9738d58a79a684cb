#pragma once
#include "aclnn_util.h"

// aclnnMlaProlog, also for integer tokens. If those go to an integer cache, it has one scale, the first of
// quantScaleCkv; each head of the query is then quantised, and its rotary part is multiplied by that scale and divided
// by its own.
ACLNN_PAIR(transformer, aclnnMlaPrologV2WeightNz, const aclTensor* tokenX, const aclTensor* weightDq,
           const aclTensor* weightUqQr, const aclTensor* weightUk, const aclTensor* weightDkvKr,
           const aclTensor* rmsnormGammaCq, const aclTensor* rmsnormGammaCkv, const aclTensor* ropeSin,
           const aclTensor* ropeCos, const aclTensor* cacheIndex, aclTensor* kvCacheRef, aclTensor* krCacheRef,
           const aclTensor* dequantScaleXOptional, const aclTensor* dequantScaleWDqOptional,
           const aclTensor* dequantScaleWUqQrOptional, const aclTensor* dequantScaleWDkvKrOptional,
           const aclTensor* quantScaleCkvOptional, const aclTensor* quantScaleCkrOptional,
           const aclTensor* smoothScalesCqOptional, double rmsnormEpsilonCq, double rmsnormEpsilonCkv,
           char* cacheModeOptional, const aclTensor* queryOut, const aclTensor* queryRopeOut,
           const aclTensor* dequantScaleQNopeOutOptional);
