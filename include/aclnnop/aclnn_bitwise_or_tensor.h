#pragma once
#include "aclnn_util.h"

// out = self | other.
ACLNN_PAIR(math, aclnnBitwiseOrTensor, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceBitwiseOrTensor, aclTensor* selfRef, const aclTensor* other);
