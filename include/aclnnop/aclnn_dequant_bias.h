#pragma once
#include "aclnn_util.h"

// out = x * weightScale * activateScale + bias, with a weightScale and a bias for each column, and an activateScale for
// each row. An I32 bias is added first.
ACLNN_PAIR(nn, aclnnDequantBias, const aclTensor* x, const aclTensor* weightScale,
           const aclTensor* activateScaleOptional, const aclTensor* biasOptional, int64_t outputDtype,
           const aclTensor* out);
