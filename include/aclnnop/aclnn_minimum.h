#pragma once
#include "aclnn_util.h"

// out = the lesser of self and other; NaN if either is.
ACLNN_PAIR(math, aclnnMinimum, const aclTensor* self, const aclTensor* other, aclTensor* out);
