#pragma once
#include "aclnn_util.h"

/*
 * out starts as self. Then, for each position p of index in row-major order, src[p] updates the element of out at p
 * with coordinate dim replaced by index[p]. A negative index counts from the end.
 *
 * reduce: 0 replace, 1 add, 2 multiply, 3 maximum, 4 minimum, 5 mean.
 */
ACLNN_PAIR(nn, aclnnScatter, const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* src,
           int64_t reduce, aclTensor* out);

/* aclnnScatter with every update equal to value. */
ACLNN_PAIR(nn, aclnnScatterValue, const aclTensor* self, int64_t dim, const aclTensor* index, const aclScalar* value,
           int64_t reduce, aclTensor* out);

/* aclnnScatter with selfRef as both self and out. */
ACLNN_PAIR(nn, aclnnInplaceScatter, aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclTensor* src,
           int64_t reduce);

/* aclnnScatterValue with selfRef as both self and out. */
ACLNN_PAIR(nn, aclnnInplaceScatterValue, aclTensor* selfRef, int64_t dim, const aclTensor* index,
           const aclScalar* value, int64_t reduce);
