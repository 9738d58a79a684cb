#pragma once
#include "aclnn_util.h"

// y = gelu(x): through erf if approximate is 0, and through tanh if it is 1. Within 4 ulps; for a negative input, of
// the result or of 1/4.
ACLNN_PAIR(nn, aclnnGeluV2, const aclTensor* x, int64_t approximate, aclTensor* y);
