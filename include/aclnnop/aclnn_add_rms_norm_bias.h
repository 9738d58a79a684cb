#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: aclnnAddRmsNorm, with beta added to yOut before it is rounded. beta has the shape of gamma.
ACLNN_PAIR(nn, aclnnAddRmsNormBias, const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma,
           const aclTensor* betaOptional, double epsilon, aclTensor* yOut, aclTensor* rstdOut, aclTensor* xOut);
