#pragma once
#include "aclnn_util.h"

// out = the sum of self * tensor, for two vectors.
ACLNN_PAIR(math, aclnnDot, const aclTensor* self, const aclTensor* tensor, aclTensor* out);
