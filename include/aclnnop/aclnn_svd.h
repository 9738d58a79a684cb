#pragma once
#include "aclnn_util.h"

// input = u diag(sigma) v^H.
ACLNN_PAIR(math, aclnnSvd, const aclTensor* input, const bool fullMatrices, const bool computeUV, aclTensor* sigma,
           aclTensor* u, aclTensor* v);
