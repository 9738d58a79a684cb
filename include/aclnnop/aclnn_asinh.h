#pragma once
#include "aclnn_util.h"

// out = the inverse hyperbolic sine of input. Within 4 ulps.
ACLNN_PAIR(math, aclnnAsinh, const aclTensor* input, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAsinh, aclTensor* inputRef);
