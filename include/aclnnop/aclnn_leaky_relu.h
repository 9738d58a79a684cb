#pragma once
#include "aclnn_util.h"

// out = self > 0 ? self : negativeSlope * self.
ACLNN_PAIR(nn, aclnnLeakyRelu, const aclTensor* self, const aclScalar* negativeSlope, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceLeakyRelu, aclTensor* selfRef, const aclScalar* negativeSlope);
