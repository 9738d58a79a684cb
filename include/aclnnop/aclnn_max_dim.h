#pragma once
#include "aclnn_util.h"

// The greatest along dim, and its first place.
ACLNN_PAIR(math, aclnnMaxDim, const aclTensor* self, int64_t dim, bool keepdim, aclTensor* out, aclTensor* indices);
