#pragma once
#include "aclnn_util.h"

/* Slice i of out along dim is slice index[i] of self. index has rank 0 or 1, and no index may be negative. */
ACLNN_PAIR(nn, aclnnIndexSelect, const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out);
