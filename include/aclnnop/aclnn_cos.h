#pragma once
#include "aclnn_util.h"

// out = the cosine of input. Within 1 ulp.
ACLNN_PAIR(math, aclnnCos, const aclTensor* input, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceCos, aclTensor* inputRef);
