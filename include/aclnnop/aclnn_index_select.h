#pragma once
#include "aclnn_util.h"

// Slice i of out along dim is slice index[i] of self. With nothing to select, out may have any empty shape.
ACLNN_PAIR(nn, aclnnIndexSelect, const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out);
