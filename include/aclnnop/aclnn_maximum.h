#pragma once
#include "aclnn_util.h"

// out = the greater of self and other; NaN if either is.
ACLNN_PAIR(math, aclnnMaximum, const aclTensor* self, const aclTensor* other, aclTensor* out);
