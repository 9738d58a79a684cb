#pragma once
#include "aclnn_util.h"

// The least and the greatest of self along dim.
ACLNN_PAIR(math, aclnnAminmaxDim, const aclTensor* self, const int64_t dim, bool keepDim, aclTensor* minOut,
           aclTensor* maxOut);
