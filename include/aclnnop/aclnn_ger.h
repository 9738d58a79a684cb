#pragma once
#include "aclnn_util.h"

// out[i, j] = self[i] * vec2[j].
ACLNN_PAIR(math, aclnnGer, const aclTensor* self, const aclTensor* vec2, aclTensor* out);
