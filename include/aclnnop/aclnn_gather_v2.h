#pragma once
#include "aclnn_util.h"

// One whole slice of self along dim for each index. out has the shape of self, with that of index in place of dim. A
// negative index counts from the end.
ACLNN_PAIR(nn, aclnnGatherV2, const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out);
