#pragma once
#include "aclnn_util.h"

// out = self * other, with broadcasting.
ACLNN_PAIR(math, aclnnMul, const aclTensor* self, const aclTensor* other, aclTensor* out);

// out = self * other, for a scalar other.
ACLNN_PAIR(math, aclnnMuls, const aclTensor* self, const aclScalar* other, aclTensor* out);

// selfRef *= other. other must broadcast to the shape of selfRef.
ACLNN_PAIR(math, aclnnInplaceMul, aclTensor* selfRef, const aclTensor* other);

// selfRef *= other, for a scalar other.
ACLNN_PAIR(math, aclnnInplaceMuls, aclTensor* selfRef, const aclScalar* other);
