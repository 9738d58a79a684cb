#pragma once
#include "aclnn_util.h"

// aclnnLayerNorm of x1 + x2 + bias over gamma's axes. The bias has the shape of gamma or of x1. With additionalOutput,
// xOut gets that sum.
ACLNN_PAIR(nn, aclnnAddLayerNorm, const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma,
           const aclTensor* beta, const aclTensor* biasOptional, double epsilon, bool additionalOutput,
           const aclTensor* yOut, const aclTensor* meanOut, const aclTensor* rstdOut, const aclTensor* xOut);
