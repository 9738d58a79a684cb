#pragma once
#include "aclnn_util.h"

// out = input >> shiftBits, keeping the sign.
ACLNN_PAIR(math, aclnnRightShift, const aclTensor* input, const aclTensor* shiftBits, aclTensor* out);
