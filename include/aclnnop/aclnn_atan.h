#pragma once
#include "aclnn_util.h"

// out = the arc tangent of input. Within 1 ulp.
ACLNN_PAIR(math, aclnnAtan, const aclTensor* input, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAtan, aclTensor* inputRef);
