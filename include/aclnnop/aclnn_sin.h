#pragma once
#include "aclnn_util.h"

// out = the sine of self.
ACLNN_PAIR(math, aclnnSin, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceSin, aclTensor* selfRef);
