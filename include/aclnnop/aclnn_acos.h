#pragma once
#include "aclnn_util.h"

// out = the arc cosine of input. Within 1 ulp.
ACLNN_PAIR(math, aclnnAcos, const aclTensor* input, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAcos, aclTensor* inputRef);
