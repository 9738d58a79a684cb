#pragma once
#include "aclnn_util.h"

// out = 1 / self.
ACLNN_PAIR(math, aclnnReciprocal, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceReciprocal, const aclTensor* selfRef);
