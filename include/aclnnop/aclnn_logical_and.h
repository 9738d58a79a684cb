#pragma once
#include "aclnn_util.h"

// out = whether self and other are both non-zero.
ACLNN_PAIR(math, aclnnLogicalAnd, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceLogicalAnd, aclTensor* selfRef, const aclTensor* other);
