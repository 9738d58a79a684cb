#pragma once
#include "aclnn_util.h"

// aclnnLayerNorm of alpha * x + gx over gamma's axes.
ACLNN_PAIR(nn, aclnnDeepNorm, const aclTensor* x, const aclTensor* gx, const aclTensor* beta, const aclTensor* gamma,
           double alpha, double epsilon, const aclTensor* meanOut, const aclTensor* rstdOut, const aclTensor* yOut);
