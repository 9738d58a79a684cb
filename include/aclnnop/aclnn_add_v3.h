#pragma once
#include "aclnn_util.h"

// out = self + alpha * other, where self is a scalar. The in-place form writes to other. F16 and BF16 stay F32 until
// the cast to out. A chip takes fewer dtypes, which no profile checks.
ACLNN_PAIR(math, aclnnAddV3, const aclScalar* self, const aclTensor* other, const aclScalar* alpha, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAddV3, const aclScalar* selfRef, const aclTensor* other, const aclScalar* alpha);
