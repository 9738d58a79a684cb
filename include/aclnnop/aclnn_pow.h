#pragma once
#include "aclnn_util.h"

// out = self to the power of exponent.
ACLNN_PAIR(math, aclnnPowScalarTensor, const aclScalar* self, const aclTensor* exponent, const aclTensor* out);
ACLNN_PAIR(math, aclnnPowTensorScalar, const aclTensor* self, const aclScalar* exponent, const aclTensor* out);
ACLNN_PAIR(math, aclnnInplacePowTensorScalar, const aclTensor* self, const aclScalar* exponent);
