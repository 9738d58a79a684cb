#pragma once
#include "aclnn_util.h"

// out = a * sigmoid(alpha * a) * (b + bias), with a cut off at limit, and b at -limit and limit. The axes from dim on
// make a row, of which a and b are the halves, or if interleaved the even and odd elements. Rows past the sum of
// groupIndex get zeros.
ACLNN_PAIR(nn, aclnnClippedSwiglu, const aclTensor* x, const aclTensor* groupIndexOptional, int64_t dim, double alpha,
           double limit, double bias, bool interleaved, const aclTensor* out);
