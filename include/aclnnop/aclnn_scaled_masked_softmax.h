#pragma once
#include "aclnn_util.h"

// y = softmax(x * scale) along the last axis, with -10000 in place of each term whose mask is true. mask broadcasts.
ACLNN_PAIR(nn, aclnnScaledMaskedSoftmax, const aclTensor* x, const aclTensor* mask, double scale, bool fixedTriuMask,
           aclTensor* y);
