#pragma once
#include "aclnn_util.h"

// aclnnDynamicMxQuant of rmsNorm(x) * gamma + beta, both along the last axis. Nothing is rounded before the codes are.
ACLNN_PAIR(nn, aclnnRmsNormDynamicMxQuant, const aclTensor* x, const aclTensor* gamma, const aclTensor* beta,
           double epsilon, int64_t scaleAlg, char* roundMode, int64_t dstType, bool outputRstd, aclTensor* yOut,
           aclTensor* mxscaleOut, aclTensor* rstdOut);
