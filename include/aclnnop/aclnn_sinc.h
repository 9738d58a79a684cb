#pragma once
#include "aclnn_util.h"

// out = sin(pi * self) / (pi * self), and 1 at 0. Within 2 ulps of 1.
ACLNN_PAIR(math, aclnnSinc, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceSinc, aclTensor* selfRef);
