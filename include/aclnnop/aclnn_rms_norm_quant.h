#pragma once
#include "aclnn_util.h"

// y holds the codes of (n + beta) / scale + offset, where n is aclnnRmsNorm of x. An I32 holds eight 4-bit codes.
ACLNN_PAIR(nn, aclnnRmsNormQuant, const aclTensor* x, const aclTensor* gamma, const aclTensor* beta,
           const aclTensor* scale, const aclTensor* offset, double epsilon, aclTensor* y);
