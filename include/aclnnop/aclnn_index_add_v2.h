#pragma once
#include "aclnn_util.h"

// As aclnnIndexAdd. mode chooses among a chip's kernels, and does not change the result. On a chip, mode 0 takes only
// matrices.
ACLNN_PAIR(nn, aclnnIndexAddV2, const aclTensor* self, const int64_t dim, const aclTensor* index,
           const aclTensor* source, const aclScalar* alpha, int64_t mode, aclTensor* out);
