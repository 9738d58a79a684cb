#pragma once
#include "aclnn_util.h"

// out = (self < other), for a scalar other, as 1 or 0.
ACLNN_PAIR(math, aclnnLtScalar, const aclTensor* self, const aclScalar* other, aclTensor* out);

// selfRef = (selfRef < other), for a scalar other, as 1 or 0 in its own dtype. selfRef is written although it is
// declared const.
ACLNN_PAIR(math, aclnnInplaceLtScalar, const aclTensor* selfRef, const aclScalar* other);
