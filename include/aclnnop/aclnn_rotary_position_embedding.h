#pragma once
#include "aclnn_util.h"

// out = x * cos + r * sin, where r has (-q, p) for each pair (p, q) of x. mode says how the last axis is paired.
ACLNN_PAIR(transformer, aclnnRotaryPositionEmbedding, const aclTensor* x, const aclTensor* cos, const aclTensor* sin,
           int64_t mode, aclTensor* out);
