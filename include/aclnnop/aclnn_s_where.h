#pragma once
#include "aclnn_util.h"

// out = condition ? self : other, with broadcasting.
ACLNN_PAIR(math, aclnnSWhere, const aclTensor* condition, const aclTensor* self, const aclTensor* other,
           aclTensor* out);
