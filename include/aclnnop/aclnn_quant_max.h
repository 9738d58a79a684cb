#pragma once
#include "aclnn_util.h"

// y = the codes of x * scale, and amax = the greatest magnitude of x.
ACLNN_PAIR(nn, aclnnQuantMax, const aclTensor* x, const aclTensor* scale, char* roundMode, int64_t dstType,
           const aclTensor* y, const aclTensor* amax);
