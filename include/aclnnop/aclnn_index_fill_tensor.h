#pragma once
#include "aclnn_util.h"

// Sets the slices that index names along dim to value. A negative index counts from the end.
ACLNN_PAIR(nn, aclnnIndexFillTensor, const aclTensor* self, int64_t dim, const aclIntArray* index,
           const aclScalar* value, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceIndexFillTensor, aclTensor* selfRef, int64_t dim, const aclIntArray* index,
           const aclScalar* value);
