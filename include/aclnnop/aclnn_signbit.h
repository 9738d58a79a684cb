#pragma once
#include "aclnn_util.h"

// out = whether the sign bit of self is set.
ACLNN_PAIR(math, aclnnSignbit, const aclTensor* self, aclTensor* out);
