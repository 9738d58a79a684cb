#pragma once
#include "aclnn_util.h"

// With a and b the halves of x along dim, out = silu(a) * b.
ACLNN_PAIR(nn, aclnnSwiGlu, const aclTensor* x, int64_t dim, const aclTensor* out);
