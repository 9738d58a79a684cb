#pragma once
#include "aclnn_util.h"

// out = exp(self) over its sum along dim.
ACLNN_PAIR(nn, aclnnSoftmax, const aclTensor* self, int64_t dim, aclTensor* out);
