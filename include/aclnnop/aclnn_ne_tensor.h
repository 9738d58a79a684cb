#pragma once
#include "aclnn_util.h"

// out = (self != other), as 1 or 0, with broadcasting.
ACLNN_PAIR(math, aclnnNeTensor, const aclTensor* self, const aclTensor* other, aclTensor* out);

// selfRef = (selfRef != other), as 1 or 0 in its own dtype.
ACLNN_PAIR(math, aclnnInplaceNeTensor, aclTensor* selfRef, const aclTensor* other);
