#pragma once
#include "aclnn_util.h"

// out = self + alpha * other, where self is a scalar. The in-place form writes to other.
ACLNN_PAIR(math, aclnnAddV3, const aclScalar* self, const aclTensor* other, const aclScalar* alpha, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAddV3, const aclScalar* selfRef, const aclTensor* other, const aclScalar* alpha);
