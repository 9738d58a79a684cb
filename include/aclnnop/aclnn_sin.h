#pragma once
#include "aclnn_util.h"

// out = the sine of self. Within 1 ulp.
ACLNN_PAIR(math, aclnnSin, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceSin, aclTensor* selfRef);
