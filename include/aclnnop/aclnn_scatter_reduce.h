#pragma once
#include "aclnn_util.h"

// As aclnnScatter. Without includeSelf, an element that index names is made of its updates alone.
ACLNN_PAIR(nn, aclnnScatterReduce, const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* src,
           int64_t reduce, bool includeSelf, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceScatterReduce, aclTensor* selfRef, int64_t dim, const aclTensor* index, const aclTensor* src,
           int64_t reduce, bool includeSelf);
