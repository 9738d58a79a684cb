#pragma once
#include "aclnn_util.h"

// out = whether self is zero.
ACLNN_PAIR(math, aclnnLogicalNot, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceLogicalNot, aclTensor* selfRef);
