#pragma once
#include "aclnn_util.h"

// out = 2 to the power of self. Within 1 ulp.
ACLNN_PAIR(math, aclnnExp2, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceExp2, aclTensor* selfRef);
