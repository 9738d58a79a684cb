#pragma once
#include "aclnn_util.h"

// out = self * (1 + erf(self / sqrt(2))) / 2.
ACLNN_PAIR(nn, aclnnGelu, const aclTensor* self, aclTensor* out);
