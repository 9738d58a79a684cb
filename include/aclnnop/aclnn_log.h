#pragma once
#include "aclnn_util.h"

// out = the natural logarithm of self. Within 1 ulp.
ACLNN_PAIR(math, aclnnLog, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceLog, aclTensor* selfRef);
