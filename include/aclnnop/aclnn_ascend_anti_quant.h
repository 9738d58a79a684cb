#pragma once
#include "aclnn_util.h"

// y = (x + offset) * scale, in F32 and rounded once to dstType, which must be that of y. sqrtMode squares scale first.
// scale and offset have one shape. They hold one value, one for each column of y, or, except on a 910B, one for each
// row. An 8-bit float x needs an F32 scale and no sqrtMode. A 950 needs an x of rank 1 or more, unless it is I32.
ACLNN_PAIR(nn, aclnnAscendAntiQuant, const aclTensor* x, const aclTensor* scale, const aclTensor* offset,
           int64_t dstType, bool sqrtMode, const aclTensor* y);
