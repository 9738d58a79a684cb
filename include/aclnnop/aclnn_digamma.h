#pragma once
#include "aclnn_util.h"

// out = the derivative of log(gamma(self)).
ACLNN_PAIR(math, aclnnDigamma, const aclTensor* self, aclTensor* out);
