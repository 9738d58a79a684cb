#pragma once
#include "aclnn_util.h"

// `steps` evenly spaced numbers from start to end, both included.
ACLNN_PAIR(math, aclnnLinspace, const aclScalar* start, const aclScalar* end, int64_t steps, aclTensor* out);
