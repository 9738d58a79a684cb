#pragma once
#include "aclnn_util.h"

// out = |self|, which is real for a complex self. That of a complex number is within 2 ulps.
ACLNN_PAIR(math, aclnnAbs, const aclTensor* self, aclTensor* out);
