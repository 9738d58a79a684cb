#pragma once
#include "aclnn_util.h"

// out = self vec, for a matrix and a vector.
ACLNN_PAIR(nn, aclnnMv, const aclTensor* self, const aclTensor* vec, aclTensor* out, int8_t cubeMathType);
