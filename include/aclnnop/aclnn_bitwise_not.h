#pragma once
#include "aclnn_util.h"

// out = ~self; of BOOL, the opposite.
ACLNN_PAIR(math, aclnnBitwiseNot, const aclTensor* self, aclTensor* out);
