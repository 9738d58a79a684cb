#pragma once
#include "aclnn_util.h"

// y = x * scale + offset, where sqrtMode applies the scale twice. scale and offset hold one value, or one for each
// place on the last axis. roundMode "round" takes ties to even, and is the only one for 8-bit floats.
ACLNN_PAIR(nn, aclnnAscendQuant, const aclTensor* x, const aclTensor* scale, const aclTensor* offset, bool sqrtMode,
           const char* roundMode, int32_t dstType, const aclTensor* y);
