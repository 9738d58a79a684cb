#pragma once
#include "aclnn_util.h"

// out = self > 0 ? self : alpha * (exp(self / alpha) - 1).
ACLNN_PAIR(nn, aclnnCelu, const aclTensor* self, const aclScalar* alpha, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceCelu, aclTensor* selfRef, const aclScalar* alpha);
