#pragma once
#include "aclnn_util.h"

// out = the greatest common divisor of self and other.
ACLNN_PAIR(math, aclnnGcd, const aclTensor* self, const aclTensor* other, aclTensor* out);
