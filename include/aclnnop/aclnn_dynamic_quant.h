#pragma once
#include "aclnn_util.h"

// yOut = x * smoothScales / scaleOut, where each row's scale takes its largest size to the largest code. A row of zeros
// has the scale 0.
ACLNN_PAIR(nn, aclnnDynamicQuant, const aclTensor* x, const aclTensor* smoothScalesOptional, const aclTensor* yOut,
           const aclTensor* scaleOut);
