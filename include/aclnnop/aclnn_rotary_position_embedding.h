#pragma once
#include "aclnn_util.h"

// out = x * cos + r * sin, where r has (-q, p) for each pair (p, q) of x. Along the last axis, mode 0 pairs the halves,
// 1 neighbours and 2 the quarters within each half. Mode 3 is 0, once the even elements have moved to the first half.
ACLNN_PAIR(transformer, aclnnRotaryPositionEmbedding, const aclTensor* x, const aclTensor* cos, const aclTensor* sin,
           int64_t mode, aclTensor* out);
