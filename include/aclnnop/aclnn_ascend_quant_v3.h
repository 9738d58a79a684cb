#pragma once
#include "aclnn_util.h"

// As AscendQuant, with scale and offset along axis.
ACLNN_PAIR(nn, aclnnAscendQuantV3, const aclTensor* x, const aclTensor* scale, const aclTensor* offset, bool sqrtMode,
           const char* roundMode, int32_t dstType, int32_t axis, const aclTensor* y);
