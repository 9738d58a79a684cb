#pragma once
#include "aclnn_util.h"

// out = the first place of the greatest along dim.
ACLNN_PAIR(math, aclnnArgMax, const aclTensor* self, int64_t dim, bool keepdim, aclTensor* out);
