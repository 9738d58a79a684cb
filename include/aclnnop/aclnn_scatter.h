#pragma once
#include "aclnn_util.h"

// self, where src[p] updates the element at p with index[p] as its coordinate on dim. reduce: 0 replace, 1 add, 2
// multiply, 3 maximum, 4 minimum, 5 mean. An extreme keeps a NaN, and a mean of integers rounds down. BOOL has no mean,
// and complex only 0 to 2. index is no longer than src, nor than self on any other axis; a negative one counts from the
// end. With an empty index, out is self and dim and reduce are not examined.
ACLNN_PAIR(nn, aclnnScatter, const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* src,
           int64_t reduce, aclTensor* out);

// aclnnScatter with every update equal to value, which is first converted to the dtype of self: 300 is 44 in I8.
ACLNN_PAIR(nn, aclnnScatterValue, const aclTensor* self, int64_t dim, const aclTensor* index, const aclScalar* value,
           int64_t reduce, aclTensor* out);

// aclnnScatter with selfRef as both self and out.
ACLNN_PAIR(nn, aclnnInplaceScatter, aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclTensor* src,
           int64_t reduce);

// aclnnScatterValue with selfRef as both self and out.
ACLNN_PAIR(nn, aclnnInplaceScatterValue, aclTensor* selfRef, int64_t dim, const aclTensor* index,
           const aclScalar* value, int64_t reduce);
