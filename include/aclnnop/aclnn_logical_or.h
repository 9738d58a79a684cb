#pragma once
#include "aclnn_util.h"

// out = whether self or other is non-zero.
ACLNN_PAIR(math, aclnnLogicalOr, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceLogicalOr, aclTensor* selfRef, const aclTensor* other);
