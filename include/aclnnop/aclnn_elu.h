#pragma once
#include "aclnn_util.h"

// out = scale * (self > 0 ? self : alpha * (exp(inputScale * self) - 1)).
ACLNN_PAIR(nn, aclnnElu, const aclTensor* self, const aclScalar* alpha, const aclScalar* scale,
           const aclScalar* inputScale, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceElu, aclTensor* selfRef, const aclScalar* alpha, const aclScalar* scale,
           const aclScalar* inputScale);
