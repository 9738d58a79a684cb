#pragma once
#include "aclnn_util.h"

// out = self to the power of exponent. Within 1 ulp. Among integers, a negative exponent gives 0 unless the base is 1
// or -1.
ACLNN_PAIR(math, aclnnPowTensorTensor, const aclTensor* self, const aclTensor* exponent, aclTensor* out);
ACLNN_PAIR(math, aclnnInplacePowTensorTensor, const aclTensor* self, const aclTensor* exponent);
