#pragma once
#include "aclnn_util.h"

// out = self * other, with broadcasting. BOOL is AND.
ACLNN_PAIR(math, aclnnMul, const aclTensor* self, const aclTensor* other, aclTensor* out);

// out = self * other, for a scalar other. Beside F16 or BF16 the scalar stays F32. The product is rounded to 16 bits,
// unless the scalar is an integer that they do not hold.
ACLNN_PAIR(math, aclnnMuls, const aclTensor* self, const aclScalar* other, aclTensor* out);

// selfRef *= other. other must broadcast to the shape of selfRef.
ACLNN_PAIR(math, aclnnInplaceMul, aclTensor* selfRef, const aclTensor* other);

// selfRef *= other, for a scalar other.
ACLNN_PAIR(math, aclnnInplaceMuls, aclTensor* selfRef, const aclScalar* other);
