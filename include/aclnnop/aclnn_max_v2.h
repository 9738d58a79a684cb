#pragma once
#include "aclnn_util.h"

// out = the greatest of self over dims. No dims means all, or none with noopWithEmptyDims.
ACLNN_PAIR(math, aclnnMaxV2, const aclTensor* self, const aclIntArray* dims, bool keepDims, bool noopWithEmptyDims,
           aclTensor* out);
