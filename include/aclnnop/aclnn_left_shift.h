#pragma once
#include "aclnn_util.h"

// out = self << shiftBits.
ACLNN_PAIR(math, aclnnLeftShift, const aclTensor* self, const aclTensor* shiftBits, aclTensor* out);
ACLNN_PAIR(math, aclnnLeftShifts, const aclTensor* self, const aclScalar* shiftBits, aclTensor* out);
