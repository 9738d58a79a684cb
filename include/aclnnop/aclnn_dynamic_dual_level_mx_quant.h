#pragma once
#include "aclnn_util.h"

// Divides each level0BlockSize elements of the last axis by their peak / 6, rounds to the dtype of x, and then does as
// aclnnDynamicMxQuant with scaleAlg 0.
ACLNN_PAIR(nn, aclnnDynamicDualLevelMxQuant, const aclTensor* x, const aclTensor* smoothScaleOptional,
           char* roundModeOptional, int64_t level0BlockSize, int64_t level1BlockSize, const aclTensor* yOut,
           const aclTensor* level0ScaleOut, const aclTensor* level1ScaleOut);
