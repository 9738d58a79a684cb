#pragma once
#include "aclnn_util.h"

// out = (self == other), as 1 or 0, with broadcasting.
ACLNN_PAIR(math, aclnnEqTensor, const aclTensor* self, const aclTensor* other, aclTensor* out);

// selfRef = (selfRef == other), as 1 or 0 in its own dtype. selfRef is written although it is declared const.
ACLNN_PAIR(math, aclnnInplaceEqTensor, const aclTensor* selfRef, const aclTensor* other);
