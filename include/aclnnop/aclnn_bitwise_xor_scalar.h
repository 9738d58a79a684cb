#pragma once
#include "aclnn_util.h"

// out = self ^ other.
ACLNN_PAIR(math, aclnnBitwiseXorScalar, const aclTensor* self, const aclScalar* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceBitwiseXorScalar, aclTensor* selfRef, const aclScalar* other);
