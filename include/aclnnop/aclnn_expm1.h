#pragma once
#include "aclnn_util.h"

// out = exp(self) - 1, with all its digits. Within 1 ulp.
ACLNN_PAIR(math, aclnnExpm1, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceExpm1, aclTensor* selfRef);
