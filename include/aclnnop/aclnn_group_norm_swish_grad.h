#pragma once
#include "aclnn_util.h"

// The gradient of x in aclnnGroupNormSwish with activateSwish, and those of gamma and beta if they are required.
ACLNN_PAIR(nn, aclnnGroupNormSwishGrad, const aclTensor* dy, const aclTensor* mean, const aclTensor* rstd,
           const aclTensor* x, const aclTensor* gamma, const aclTensor* beta, int64_t numGroups,
           char* dataFormatOptional, double swishScale, bool dgammaIsRequire, bool dbetaIsRequire,
           const aclTensor* dxOut, const aclTensor* dgammaOut, const aclTensor* dbetaOut);
