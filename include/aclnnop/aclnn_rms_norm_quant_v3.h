#pragma once
#include "aclnn_util.h"

// aclnnRmsNormQuant, which without divMode multiplies by the scale. With outputRstd it also gives rstd.
ACLNN_PAIR(nn, aclnnRmsNormQuantV3, const aclTensor* x, const aclTensor* gamma, const aclTensor* scale,
           const aclTensor* offset, const aclTensor* beta, double epsilon, bool divMode, bool outputRstd, aclTensor* y,
           aclTensor* rstd);
