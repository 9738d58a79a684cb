#pragma once
#include "aclnn_util.h"

// out = self | other.
ACLNN_PAIR(math, aclnnBitwiseOrScalar, const aclTensor* self, const aclScalar* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceBitwiseOrScalar, aclTensor* selfRef, const aclScalar* other);
