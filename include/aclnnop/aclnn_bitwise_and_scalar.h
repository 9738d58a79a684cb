#pragma once
#include "aclnn_util.h"

// out = self & other.
ACLNN_PAIR(math, aclnnBitwiseAndScalar, const aclTensor* self, const aclScalar* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceBitwiseAndScalar, const aclTensor* selfRef, const aclScalar* other);
