#pragma once
#include "aclnn_util.h"

// out = the first place of the least along dim.
ACLNN_PAIR(math, aclnnArgMin, const aclTensor* self, int64_t dim, bool keepdim, aclTensor* out);
