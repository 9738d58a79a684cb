#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSwiGlu.
ACLNN_PAIR(nn, aclnnSwiGluGrad, const aclTensor* yGrad, const aclTensor* x, int64_t dim, const aclTensor* out);
