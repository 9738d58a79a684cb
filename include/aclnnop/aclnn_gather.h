#pragma once
#include "aclnn_util.h"

// out[p] is the element of self at p, with index[p] as its coordinate on dim. index has the rank of self and is no
// longer on any other axis. A negative index counts from the end.
ACLNN_PAIR(nn, aclnnGather, const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out);
