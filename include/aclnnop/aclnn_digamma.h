#pragma once
#include "aclnn_util.h"

// out = the derivative of log(gamma(self)). Within 8 ulps of the result or of 1; for a negative self, of the result or
// of 4.
ACLNN_PAIR(math, aclnnDigamma, const aclTensor* self, aclTensor* out);
