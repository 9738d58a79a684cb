#pragma once
#include "aclnn_util.h"

// out = self & other.
ACLNN_PAIR(math, aclnnBitwiseAndTensorOut, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceBitwiseAndTensorOut, const aclTensor* self, const aclTensor* other);
