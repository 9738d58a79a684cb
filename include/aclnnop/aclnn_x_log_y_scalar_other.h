#pragma once
#include "aclnn_util.h"

// out = self * log(other), but 0 where self is 0 and other is not NaN. Within 3 ulps.
ACLNN_PAIR(math, aclnnXLogYScalarOther, const aclTensor* self, const aclScalar* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceXLogYScalarOther, aclTensor* selfRef, const aclScalar* other);
