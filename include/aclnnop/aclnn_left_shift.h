#pragma once
#include "aclnn_util.h"

// out = self << shiftBits. A negative count, or one of the width or more, shifts every bit out.
ACLNN_PAIR(math, aclnnLeftShift, const aclTensor* self, const aclTensor* shiftBits, aclTensor* out);

// out = self << shiftBits. A negative count, or one of the width or more, shifts every bit out.
ACLNN_PAIR(math, aclnnLeftShifts, const aclTensor* self, const aclScalar* shiftBits, aclTensor* out);
