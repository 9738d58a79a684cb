#pragma once
#include "aclnn_util.h"

// As aclnnIndexAdd. mode is 0 or 1, and does not change the result.
ACLNN_PAIR(nn, aclnnIndexAddV2, const aclTensor* self, const int64_t dim, const aclTensor* index,
           const aclTensor* source, const aclScalar* alpha, int64_t mode, aclTensor* out);
