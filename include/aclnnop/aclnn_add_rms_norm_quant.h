#pragma once
#include "aclnn_util.h"

// xOut = x1 + x2, and y is aclnnRmsNorm of that sum. y1Out holds the codes of y / scales1 + zeroPoints1, or without
// divMode of y * scales1 + zeroPoints1. y2Out is the same of scales2 and zeroPoints2, which default to 1 and 0.
ACLNN_PAIR(nn, aclnnAddRmsNormQuant, const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma,
           const aclTensor* scales1, const aclTensor* scales2Optional, const aclTensor* zeroPoints1Optional,
           const aclTensor* zeroPoints2Optional, int64_t axis, double epsilon, bool divMode, aclTensor* y1Out,
           aclTensor* y2Out, aclTensor* xOut);
