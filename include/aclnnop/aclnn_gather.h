#pragma once
#include "aclnn_util.h"

/*
 * For each position p of index, out[p] is the element of self at p with coordinate dim replaced by index[p].
 * A negative index counts from the end.
 */
ACLNN_PAIR(nn, aclnnGather, const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out);
