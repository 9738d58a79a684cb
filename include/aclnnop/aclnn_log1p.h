#pragma once
#include "aclnn_util.h"

// out = log(1 + self), with all its digits. Within 1 ulp.
ACLNN_PAIR(math, aclnnLog1p, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceLog1p, aclTensor* selfRef);
