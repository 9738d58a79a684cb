#pragma once
#include "aclnn_util.h"

// out = self mat2, for two matrices.
ACLNN_PAIR(nn, aclnnMm, const aclTensor* self, const aclTensor* mat2, aclTensor* out, int8_t cubeMathType);
