#pragma once
#include "aclnn_util.h"

// 0 to n - 1 in a random order. The dtype must hold them all.
ACLNN_PAIR(math, aclnnRandperm, int64_t n, int64_t seed, int64_t offset, aclTensor* out);
