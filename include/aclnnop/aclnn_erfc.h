#pragma once
#include "aclnn_util.h"

// out = 1 - erf(self), with all its digits. Within 3 ulps.
ACLNN_PAIR(math, aclnnErfc, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceErfc, const aclTensor* selfRef);
