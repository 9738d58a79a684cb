#pragma once
#include "aclnn_util.h"

// out = y * sigmoid(y), where y is aclnnGroupNorm of self, whose channels are on axis 1.
ACLNN_PAIR(nn, aclnnGroupNormSilu, const aclTensor* self, const aclTensor* gamma, const aclTensor* beta, int64_t group,
           double eps, aclTensor* out, aclTensor* meanOut, aclTensor* rstdOut);

// aclnnGroupNormSilu, or without activateSilu just y.
ACLNN_PAIR(nn, aclnnGroupNormSiluV2, const aclTensor* self, const aclTensor* gamma, const aclTensor* beta,
           int64_t group, double eps, bool activateSilu, aclTensor* out, aclTensor* meanOut, aclTensor* rstdOut);
