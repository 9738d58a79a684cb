#pragma once
#include "aclnn_util.h"

// out = the complex number with the magnitude input and the argument angle.
ACLNN_PAIR(math, aclnnPolar, const aclTensor* input, const aclTensor* angle, aclTensor* out);
