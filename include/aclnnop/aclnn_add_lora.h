#pragma once
#include "aclnn_util.h"

// Adds scale * x[i] A^T B^T to ySliceSize columns of y[i] from yOffset on, in place, and out gets a copy of y. A and B
// are weightA and weightB at [indices[i], layerIdx]. Without weightA, that factor is left out. A negative index adds
// nothing.
ACLNN_PAIR(math, aclnnAddLora, const aclTensor* y, const aclTensor* x, const aclTensor* weightB,
           const aclTensor* indices, const aclTensor* weightAOptional, int64_t layerIdx, double scale, int64_t yOffset,
           int64_t ySliceSize, const aclTensor* out);
