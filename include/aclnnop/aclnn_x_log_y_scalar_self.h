#pragma once
#include "aclnn_util.h"

// out = self * log(other), but 0 where self is 0 and other is not NaN. Within 3 ulps.
ACLNN_PAIR(math, aclnnXLogYScalarSelf, const aclScalar* self, const aclTensor* other, aclTensor* out);
