#pragma once
#include "aclnn_util.h"

// aclnnRmsNorm with the weights 1 + gamma.
ACLNN_PAIR(nn, aclnnGemmaRmsNorm, const aclTensor* x, const aclTensor* gamma, double epsilon, const aclTensor* yOut,
           const aclTensor* rstdOut);
