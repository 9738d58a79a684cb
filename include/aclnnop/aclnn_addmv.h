#pragma once
#include "aclnn_util.h"

// out = beta * self + alpha * mat vec.
ACLNN_PAIR(nn, aclnnAddmv, const aclTensor* self, const aclTensor* mat, const aclTensor* vec, const aclScalar* alpha,
           const aclScalar* beta, aclTensor* out, int8_t cubeMathType);
