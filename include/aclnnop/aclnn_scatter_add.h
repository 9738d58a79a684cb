#pragma once
#include "aclnn_util.h"

// aclnnScatter with reduce 1: each update is added to its target.
ACLNN_PAIR(nn, aclnnScatterAdd, const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* src,
           aclTensor* out);
