#pragma once
#include "aclnn_util.h"

// out = the complex number with the magnitude input and the argument angle. Within 2 ulps. out may be COMPLEX32 only
// for F16.
ACLNN_PAIR(math, aclnnPolar, const aclTensor* input, const aclTensor* angle, aclTensor* out);
