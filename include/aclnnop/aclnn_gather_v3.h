#pragma once
#include "aclnn_util.h"

// The slices of self that index names along dim. The first batchDims axes of the two go together. mode chooses among a
// chip's kernels, and does not change the result.
ACLNN_PAIR(nn, aclnnGatherV3, const aclTensor* self, int64_t dim, const aclTensor* index, int64_t batchDims,
           int64_t mode, aclTensor* out);
