#pragma once
#include "aclnn_util.h"

// The triangle for which self = out out^H, or out^H out if upper. It is NaN from the first row at which self is not
// positive definite.
ACLNN_PAIR(math, aclnnLinalgCholesky, const aclTensor* self, bool upper, aclTensor* out);
