#pragma once
#include "aclnn_util.h"

// Adds aclnnGroupedMatmulV4 with groupType 2 to yRef.
ACLNN_PAIR(transformer, aclnnQuantGroupedMatmulInplaceAdd, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* scale1Optional, const aclTensor* scale2, const aclTensor* groupList, aclTensor* yRef,
           int64_t groupListType, int64_t groupSize);
