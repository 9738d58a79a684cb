#pragma once
#include "aclnn_util.h"

// out = the logarithm of self to base 2. Within 1 ulp.
ACLNN_PAIR(math, aclnnLog2, const aclTensor* self, const aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceLog2, const aclTensor* selfRef);
