#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSwiGlu. A chip also limits its extents, which no profile checks.
ACLNN_PAIR(nn, aclnnSwiGluGrad, const aclTensor* yGrad, const aclTensor* x, int64_t dim, const aclTensor* out);
