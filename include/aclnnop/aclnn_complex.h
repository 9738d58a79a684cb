#pragma once
#include "aclnn_util.h"

// out = real + imag * i. out may be COMPLEX32 only for F16.
ACLNN_PAIR(math, aclnnComplex, const aclTensor* real, const aclTensor* imag, aclTensor* out);
