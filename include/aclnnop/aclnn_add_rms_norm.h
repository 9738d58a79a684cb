#pragma once
#include "aclnn_util.h"

// xOut = x1 + x2, and aclnnRmsNorm of that sum, once it is rounded.
ACLNN_PAIR(nn, aclnnAddRmsNorm, const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma, double epsilon,
           aclTensor* yOut, aclTensor* rstdOut, aclTensor* xOut);
