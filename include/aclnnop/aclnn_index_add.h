#pragma once
#include "aclnn_util.h"

/*
 * out starts as self. Then alpha times slice i of source along dim is added to slice index[i]. index has rank 0 or 1,
 * and no index may be negative.
 */
ACLNN_PAIR(nn, aclnnIndexAdd, const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* source,
           const aclScalar* alpha, aclTensor* out);
