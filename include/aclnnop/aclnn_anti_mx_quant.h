#pragma once
#include "aclnn_util.h"

// y = x times the scale of each 32 codes along axis: the reverse of aclnnDynamicMxQuant.
ACLNN_PAIR(nn, aclnnAntiMxQuant, const aclTensor* x, const aclTensor* mxscale, int64_t axis, int64_t dstType,
           const aclTensor* y);
