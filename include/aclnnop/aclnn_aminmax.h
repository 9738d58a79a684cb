#pragma once
#include "aclnn_util.h"

// The least and the greatest of self over dim.
ACLNN_PAIR(math, aclnnAminmax, const aclTensor* self, const aclIntArray* dim, bool keepDim, aclTensor* minOut,
           aclTensor* maxOut);
