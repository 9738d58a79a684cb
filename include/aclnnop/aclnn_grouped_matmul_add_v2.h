#pragma once
#include "aclnn_util.h"

// As aclnnGroupedMatmulAdd. With a groupListType of 1, groupList holds the sizes of the groups.
ACLNN_PAIR(transformer, aclnnGroupedMatmulAddV2, const aclTensor* x, const aclTensor* weight,
           const aclTensor* groupList, aclTensor* yRef, bool transposeX, bool transposeWeight, int64_t groupType,
           int64_t groupListType);
