#pragma once
#include "aclnn_util.h"

// out = the arc cosine of input.
ACLNN_PAIR(math, aclnnAcos, const aclTensor* input, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAcos, aclTensor* inputRef);
