#pragma once
#include "aclnn_util.h"

// out = the error function of self. Within 1 ulp.
ACLNN_PAIR(math, aclnnErf, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceErf, aclTensor* selfRef);
