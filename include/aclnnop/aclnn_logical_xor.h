#pragma once
#include "aclnn_util.h"

// out = whether just one of self and other is non-zero.
ACLNN_PAIR(math, aclnnLogicalXor, const aclTensor* self, const aclTensor* other, aclTensor* out);
