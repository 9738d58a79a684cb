#pragma once
#include "aclnn_util.h"

// With a and b the halves of self along dim, out = a * sigmoid(b).
ACLNN_PAIR(nn, aclnnGlu, const aclTensor* self, int64_t dim, const aclTensor* out);
