#pragma once
#include "aclnn_util.h"

// rstdOut = 1 / sqrt(mean(x * x) + epsilon) over the last axes, which gamma spans; yOut = x * rstdOut * gamma. An empty
// rstdOut is left out.
ACLNN_PAIR(nn, aclnnRmsNorm, const aclTensor* x, const aclTensor* gamma, double epsilon, const aclTensor* yOut,
           const aclTensor* rstdOut);
