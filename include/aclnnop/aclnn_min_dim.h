#pragma once
#include "aclnn_util.h"

// The least along dim, and its first place.
ACLNN_PAIR(math, aclnnMinDim, const aclTensor* self, int64_t dim, bool keepdim, aclTensor* out, aclTensor* indices);
