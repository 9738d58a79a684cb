#pragma once
#include "aclnn_util.h"

// aclnnQuantMax for each of the groups that end at groupList on axis 0. Later rows get zeros.
ACLNN_PAIR(nn, aclnnGroupedQuantMax, const aclTensor* x, const aclTensor* scale, const aclTensor* groupList,
           const char* roundMode, int64_t dstType, const aclTensor* y, const aclTensor* amax);
