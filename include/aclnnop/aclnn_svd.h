#pragma once
#include "aclnn_util.h"

// input = u diag(sigma) v^H. The signs of the vectors may differ from a chip's. Without computeUV, u and v are left as
// they are, so fullMatrices changes nothing.
ACLNN_PAIR(math, aclnnSvd, const aclTensor* input, const bool fullMatrices, const bool computeUV, aclTensor* sigma,
           aclTensor* u, aclTensor* v);
