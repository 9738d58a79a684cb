#pragma once
#include "aclnn_util.h"

// out = self to the power of exponent.
ACLNN_PAIR(math, aclnnPowTensorTensor, const aclTensor* self, const aclTensor* exponent, aclTensor* out);
ACLNN_PAIR(math, aclnnInplacePowTensorTensor, const aclTensor* self, const aclTensor* exponent);
