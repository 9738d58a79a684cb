#pragma once
#include "aclnn_util.h"

// yOut = y * sigmoid(swishScale * y), or without activateSwish just y, where y is aclnnGroupNorm of x.
ACLNN_PAIR(nn, aclnnGroupNormSwish, const aclTensor* x, const aclTensor* gamma, const aclTensor* beta,
           int64_t numGroups, char* dataFormatOptional, double eps, bool activateSwish, double swishScale,
           const aclTensor* yOut, const aclTensor* meanOut, const aclTensor* rstdOut);
