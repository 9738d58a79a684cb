#pragma once
#include "aclnn_util.h"

// out = the inverse hyperbolic tangent of input.
ACLNN_PAIR(math, aclnnAtanh, const aclTensor* input, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAtanh, aclTensor* inputRef);
