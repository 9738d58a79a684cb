#pragma once
#include "aclnn_util.h"

// The logarithm of each determinant.
ACLNN_PAIR(math, aclnnLogdet, const aclTensor* self, aclTensor* out);
