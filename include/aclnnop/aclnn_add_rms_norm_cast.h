#pragma once
#include "aclnn_util.h"

// aclnnAddRmsNorm, with its result both as F32, in y1Out, and rounded, in y2Out.
ACLNN_PAIR(nn, aclnnAddRmsNormCast, const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma, double epsilon,
           aclTensor* y1Out, aclTensor* y2Out, aclTensor* rstdOut, aclTensor* xOut);
