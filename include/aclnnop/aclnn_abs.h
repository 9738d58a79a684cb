#pragma once
#include "aclnn_util.h"

// out = |self|, which is real for a complex self.
ACLNN_PAIR(math, aclnnAbs, const aclTensor* self, aclTensor* out);
