#pragma once
#include "aclnn_util.h"

/*
 * y = (x + offset) * scale, computed in FLOAT and rounded to dstType, which must be y's type: FLOAT16 or BF16.
 * offset may be null. With sqrtMode, scale is squared first.
 *
 * scale and offset hold one value, or one for each place along the last or the second last axis of y. Each element of
 * an INT32 x stands for eight 4-bit integers, lowest first.
 */
ACLNN_PAIR(nn, aclnnAscendAntiQuant, const aclTensor* x, const aclTensor* scale, const aclTensor* offset,
           int64_t dstType, bool sqrtMode, const aclTensor* y);
