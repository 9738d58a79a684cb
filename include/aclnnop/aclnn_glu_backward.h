#pragma once
#include "aclnn_util.h"

// The gradient of aclnnGlu.
ACLNN_PAIR(nn, aclnnGluBackward, const aclTensor* gradOut, const aclTensor* self, int64_t dim, const aclTensor* out);
