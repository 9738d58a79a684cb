#pragma once
#include "aclnn_util.h"

/* aclnnScatter (aclnn_scatter.h) with reduce 1: each update is added to its target. */
ACLNN_PAIR(nn, aclnnScatterAdd, const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* src,
           aclTensor* out);
