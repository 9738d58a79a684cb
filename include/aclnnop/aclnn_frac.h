#pragma once
#include "aclnn_util.h"

// out = input less its whole part.
ACLNN_PAIR(math, aclnnFrac, const aclTensor* input, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceFrac, aclTensor* inputRef);
