#pragma once
#include "aclnn_util.h"

// out = the hyperbolic sine of self. Within 4 ulps.
ACLNN_PAIR(math, aclnnSinh, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceSinh, aclTensor* selfRef);
