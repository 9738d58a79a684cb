#pragma once
#include "aclnn_util.h"

// out = the inverse hyperbolic cosine of self. Within 4 ulps.
ACLNN_PAIR(math, aclnnAcosh, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAcosh, aclTensor* selfRef);
