#pragma once
#include "aclnn_util.h"

// out = whether no element over dim is 0.
ACLNN_PAIR(math, aclnnAll, const aclTensor* self, const aclIntArray* dim, bool keepdim, aclTensor* out);
