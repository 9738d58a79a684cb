#pragma once
#include "aclnn_util.h"

// The n by m matrix with ones on its main diagonal and zeros elsewhere.
ACLNN_PAIR(math, aclnnEye, int64_t n, int64_t m, aclTensor* out);
