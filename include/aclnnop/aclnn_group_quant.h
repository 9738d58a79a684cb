#pragma once
#include "aclnn_util.h"

// y = round(x * scale[group] + offset), saturated. groupIndex holds the row of x at which each group ends, and the last
// ends with x. An INT32 y holds eight 4-bit codes in each element.
ACLNN_PAIR(nn, aclnnGroupQuant, const aclTensor* x, const aclTensor* scale, const aclTensor* groupIndex,
           const aclTensor* offsetOptional, int32_t dstType, aclTensor* y);
