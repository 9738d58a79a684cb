#pragma once
#include "aclnn_util.h"

// Sets the slices that index names along dim to value. A negative index counts from the end, and one that is out
// of range is skipped.
ACLNN_PAIR(nn, aclnnIndexFill, const aclTensor* self, int64_t dim, const aclTensor* index, const aclScalar* value,
           aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceIndexFill, aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclScalar* value);
