#pragma once
#include "aclnn_util.h"

// self[start:end:step] along dim, as in Python. step is positive.
ACLNN_PAIR(math, aclnnSlice, const aclTensor* self, int64_t dim, int64_t start, int64_t end, int64_t step,
           aclTensor* out);
