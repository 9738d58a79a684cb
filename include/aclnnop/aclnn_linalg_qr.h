#pragma once
#include "aclnn_util.h"

// self = Q R, with LAPACK's signs. mode is 0 for a narrow Q, 1 for a square one, and 2 to leave Q as it is.
ACLNN_PAIR(math, aclnnLinalgQr, const aclTensor* self, int64_t mode, aclTensor* Q, aclTensor* R);
