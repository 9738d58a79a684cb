#pragma once
#include "aclnn_util.h"

// out = -self.
ACLNN_PAIR(math, aclnnNeg, const aclTensor* self, aclTensor* out);

// selfRef = -selfRef.
ACLNN_PAIR(math, aclnnInplaceNeg, aclTensor* selfRef);
