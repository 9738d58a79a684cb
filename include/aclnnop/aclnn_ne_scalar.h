#pragma once
#include "aclnn_util.h"

// out = (self != other), for a scalar other, as 1 or 0.
ACLNN_PAIR(math, aclnnNeScalar, const aclTensor* self, const aclScalar* other, aclTensor* out);

// selfRef = (selfRef != other), for a scalar other, as 1 or 0 in its own dtype.
ACLNN_PAIR(math, aclnnInplaceNeScalar, aclTensor* selfRef, const aclScalar* other);
