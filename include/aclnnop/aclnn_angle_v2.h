#pragma once
#include "aclnn_util.h"

// out = the argument of x in radians: pi for a negative real number, and 0 for any other. Within 1 ulp.
ACLNN_PAIR(math, aclnnAngleV2, const aclTensor* x, const aclTensor* out);
