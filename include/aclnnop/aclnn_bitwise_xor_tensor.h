#pragma once
#include "aclnn_util.h"

// out = self ^ other.
ACLNN_PAIR(math, aclnnBitwiseXorTensor, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceBitwiseXorTensor, aclTensor* selfRef, const aclTensor* other);
