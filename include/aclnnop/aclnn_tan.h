#pragma once
#include "aclnn_util.h"

// out = the tangent of self. Within 1 ulp.
ACLNN_PAIR(math, aclnnTan, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceTan, const aclTensor* selfRef);
