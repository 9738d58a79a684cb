#pragma once
#include "aclnn_util.h"

// out = the inverse hyperbolic tangent of input. Within 4 ulps.
ACLNN_PAIR(math, aclnnAtanh, const aclTensor* input, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAtanh, aclTensor* inputRef);
