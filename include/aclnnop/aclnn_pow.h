#pragma once
#include "aclnn_util.h"

// out = self to the power of exponent, for a scalar self. Within 1 ulp. Among integers, a negative exponent gives 0
// unless the base is 1 or -1.
ACLNN_PAIR(math, aclnnPowScalarTensor, const aclScalar* self, const aclTensor* exponent, const aclTensor* out);

// out = self to the power of exponent, for a scalar exponent. Within 2 ulps. Among integers, a negative exponent is
// refused.
ACLNN_PAIR(math, aclnnPowTensorScalar, const aclTensor* self, const aclScalar* exponent, const aclTensor* out);
ACLNN_PAIR(math, aclnnInplacePowTensorScalar, const aclTensor* self, const aclScalar* exponent);
