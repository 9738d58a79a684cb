#pragma once
#include "aclnn_util.h"

// xOut = x1 + x2, and aclnnRmsNormDynamicMxQuant of that sum.
ACLNN_PAIR(nn, aclnnAddRmsNormDynamicMxQuant, const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma,
           const aclTensor* beta, double epsilon, int64_t scaleAlg, char* roundMode, int64_t dstType, bool outputRstd,
           aclTensor* yOut, aclTensor* xOut, aclTensor* mxscaleOut, aclTensor* rstdOut);
