#pragma once
#include "aclnn_util.h"

// out[i, j] = beta * self[i, j] + alpha * vec1[i] * vec2[j]. A null factor is 1.
ACLNN_PAIR(math, aclnnAddr, const aclTensor* self, const aclTensor* vec1, const aclTensor* vec2,
           const aclScalar* betaOptional, const aclScalar* alphaOptional, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAddr, aclTensor* selfRef, const aclTensor* vec1, const aclTensor* vec2,
           const aclScalar* betaOptional, const aclScalar* alphaOptional);
