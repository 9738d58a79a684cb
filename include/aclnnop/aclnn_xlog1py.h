#pragma once
#include "aclnn_util.h"

// z = x * log(1 + y), but 0 where x is 0 and y is not NaN. Within 3 ulps.
ACLNN_PAIR(math, aclnnXlog1py, const aclTensor* x, const aclTensor* y, const aclTensor* z);
