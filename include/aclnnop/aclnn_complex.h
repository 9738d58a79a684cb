#pragma once
#include "aclnn_util.h"

// out = real + imag * i.
ACLNN_PAIR(math, aclnnComplex, const aclTensor* real, const aclTensor* imag, aclTensor* out);
