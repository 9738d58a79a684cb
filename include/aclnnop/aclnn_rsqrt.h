#pragma once
#include "aclnn_util.h"

// out = 1 / sqrt(self).
ACLNN_PAIR(math, aclnnRsqrt, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceRsqrt, aclTensor* selfRef);
