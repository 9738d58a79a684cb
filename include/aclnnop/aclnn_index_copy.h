#pragma once
#include "aclnn_util.h"

/*
 * outRef starts as selfRef, which is only read. Then slice i of source along dim replaces slice index[i]; the last of
 * equal indices wins. index has rank 0 or 1, and no index may be negative.
 */
ACLNN_PAIR(nn, aclnnIndexCopy, aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclTensor* source,
           aclTensor* outRef);

/* aclnnIndexCopy with selfRef as outRef too. */
ACLNN_PAIR(nn, aclnnInplaceIndexCopy, aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclTensor* source);
