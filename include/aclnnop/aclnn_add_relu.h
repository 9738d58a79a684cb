#pragma once
#include "aclnn_util.h"

// out = max(self + alpha * other, 0).
ACLNN_PAIR(nn, aclnnAddRelu, const aclTensor* self, const aclTensor* other, aclScalar* alpha, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceAddRelu, aclTensor* selfRef, const aclTensor* other, aclScalar* alpha);
