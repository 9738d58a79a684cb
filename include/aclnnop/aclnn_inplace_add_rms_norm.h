#pragma once
#include "aclnn_util.h"

// aclnnAddRmsNorm in place: x1Ref gets the normalised values, and x2Ref the sum.
ACLNN_PAIR(nn, aclnnInplaceAddRmsNorm, aclTensor* x1Ref, aclTensor* x2Ref, const aclTensor* gamma, double epsilon,
           aclTensor* rstdOut);
