#pragma once
#include "aclnn_util.h"

// The cross product of the vectors of length 3 that lie along dim.
ACLNN_PAIR(math, aclnnLinalgCross, const aclTensor* self, const aclTensor* other, int64_t dim, aclTensor* out);
