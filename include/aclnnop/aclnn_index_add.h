#pragma once
#include "aclnn_util.h"

// self, with alpha times slice i of source along dim added to slice index[i]. alpha and each product are rounded to the
// dtype of self.
ACLNN_PAIR(nn, aclnnIndexAdd, const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* source,
           const aclScalar* alpha, aclTensor* out);
