#pragma once
#include "aclnn_util.h"

// out = exp(self) over its sum along dim. A line that is all -inf gives NaN.
ACLNN_PAIR(nn, aclnnSoftmax, const aclTensor* self, int64_t dim, aclTensor* out);
