#pragma once
#include "aclnn_util.h"

// out = the arc sine of self. Within 1 ulp.
ACLNN_PAIR(math, aclnnAsin, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAsin, aclTensor* selfRef);
