#pragma once
#include "aclnn_util.h"

// out = e to the power of self. Within 1.5 ulps.
ACLNN_PAIR(math, aclnnExp, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceExp, aclTensor* selfRef);
