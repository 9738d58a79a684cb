#pragma once
#include "aclnn_util.h"

// out = the arc sine of self.
ACLNN_PAIR(math, aclnnAsin, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAsin, aclTensor* selfRef);
