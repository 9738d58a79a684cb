#pragma once
#include "aclnn_util.h"

// out = input >> shiftBits, keeping the sign. A negative count, or one of the width or more, shifts every bit out.
ACLNN_PAIR(math, aclnnRightShift, const aclTensor* input, const aclTensor* shiftBits, aclTensor* out);
