#pragma once
#include "aclnn_util.h"

// out = self & other.
ACLNN_PAIR(math, aclnnBitwiseAndTensor, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceBitwiseAndTensor, const aclTensor* selfRef, const aclTensor* other);
