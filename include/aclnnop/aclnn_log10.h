#pragma once
#include "aclnn_util.h"

// out = the logarithm of self to base 10. Within 1 ulp.
ACLNN_PAIR(math, aclnnLog10, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceLog10, aclTensor* selfRef);
