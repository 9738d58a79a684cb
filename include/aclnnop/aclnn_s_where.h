#pragma once
#include "aclnn_util.h"

// out = condition ? self : other, with broadcasting. Two BOOL inputs need a BOOL out.
ACLNN_PAIR(math, aclnnSWhere, const aclTensor* condition, const aclTensor* self, const aclTensor* other,
           aclTensor* out);
