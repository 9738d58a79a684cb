#pragma once
#include "aclnn_util.h"

// out = whether self and other have the same shape and equal elements.
ACLNN_PAIR(math, aclnnEqual, const aclTensor* self, const aclTensor* other, aclTensor* out);
