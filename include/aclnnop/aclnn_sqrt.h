#pragma once
#include "aclnn_util.h"

// out = sqrt(self). The root of an integer is a float. I64 is computed in F64.
ACLNN_PAIR(math, aclnnSqrt, const aclTensor* self, aclTensor* out);

// self = sqrt(self).
ACLNN_PAIR(math, aclnnInplaceSqrt, aclTensor* self);
