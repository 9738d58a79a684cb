#pragma once
#include "aclnn_util.h"

// out = the hyperbolic cosine of self. Within 4 ulps.
ACLNN_PAIR(math, aclnnCosh, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceCosh, aclTensor* selfRef);
