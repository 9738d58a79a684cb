#pragma once
#include "aclnn_util.h"

// self = Q R. mode is 0 for a narrow Q, 1 for a square one, and 2 for R alone.
ACLNN_PAIR(math, aclnnLinalgQr, const aclTensor* self, int64_t mode, aclTensor* Q, aclTensor* R);
