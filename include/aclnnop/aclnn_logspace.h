#pragma once
#include "aclnn_util.h"

// base to the power of `steps` evenly spaced numbers from start to end, both included.
ACLNN_PAIR(math, aclnnLogSpace, const aclScalar* start, const aclScalar* end, int64_t steps, double base,
           const aclTensor* result);
