#pragma once
#include "aclnn_util.h"

// As aclnnDynamicBlockQuant, with new blocks in each of the groups of rows that end at groupList. scaleOut has M /
// rowBlockSize + groups rows, in which group i begins at its first row / rowBlockSize + i. Unused scales and later rows
// are 0.
ACLNN_PAIR(nn, aclnnGroupedDynamicBlockQuant, const aclTensor* x, const aclTensor* groupList, double minScale,
           char* roundModeOptional, int64_t dstType, int64_t rowBlockSize, int64_t colBlockSize, int64_t groupListType,
           const aclTensor* yOut, const aclTensor* scaleOut);
