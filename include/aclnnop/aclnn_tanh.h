#pragma once
#include "aclnn_util.h"

// out = the hyperbolic tangent of self. Within 3 ulps.
ACLNN_PAIR(math, aclnnTanh, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceTanh, aclTensor* selfRef);
