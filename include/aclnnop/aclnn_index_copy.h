#pragma once
#include "aclnn_util.h"

// selfRef, which is only read, with slice i of source along dim in place of slice index[i]. outRef carries the same
// format label.
ACLNN_PAIR(nn, aclnnIndexCopy, aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclTensor* source,
           aclTensor* outRef);

// aclnnIndexCopy with selfRef as outRef too.
ACLNN_PAIR(nn, aclnnInplaceIndexCopy, aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclTensor* source);
