#pragma once
#include "aclnn_util.h"

// out = whether some element over dim is not 0.
ACLNN_PAIR(math, aclnnAny, const aclTensor* self, const aclIntArray* dim, bool keepdim, aclTensor* out);
