#pragma once
#include "aclnn_util.h"

// out = self * self.
ACLNN_PAIR(math, aclnnSquare, const aclTensor* self, aclTensor* out);
