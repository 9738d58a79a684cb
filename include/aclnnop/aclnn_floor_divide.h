#pragma once
#include "aclnn_util.h"

// out = self / other, rounded down. A 910B may round a 16-bit quotient first.
ACLNN_PAIR(math, aclnnFloorDivide, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceFloorDivide, aclTensor* selfRef, const aclTensor* other);
ACLNN_PAIR(math, aclnnFloorDivides, const aclTensor* self, const aclScalar* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceFloorDivides, aclTensor* selfRef, const aclScalar* other);
