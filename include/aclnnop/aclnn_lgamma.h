#pragma once
#include "aclnn_util.h"

// out = log(|gamma(self)|). Within 2 ulps; for a negative self, within 4 ulps of the result or of 1.
ACLNN_PAIR(math, aclnnLgamma, const aclTensor* self, aclTensor* out);
