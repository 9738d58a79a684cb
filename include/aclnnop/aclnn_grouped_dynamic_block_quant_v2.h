#pragma once
#include "aclnn_util.h"

// As aclnnGroupedDynamicBlockQuant, with dstTypeMax as the largest code unless it is 0.
ACLNN_PAIR(nn, aclnnGroupedDynamicBlockQuantV2, const aclTensor* x, const aclTensor* groupList, double minScale,
           char* roundModeOptional, int64_t dstType, int64_t rowBlockSize, int64_t colBlockSize, int64_t groupListType,
           double dstTypeMax, const aclTensor* yOut, const aclTensor* scaleOut);
