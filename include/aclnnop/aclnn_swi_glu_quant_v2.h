#pragma once
#include "aclnn_util.h"

// aclnnSwiGluQuant, where groupListType 1 makes groupIndex count the rows of each group. With dstType INT4, each I8 of
// yOut holds two codes.
ACLNN_PAIR(nn, aclnnSwiGluQuantV2, const aclTensor* x, const aclTensor* smoothScalesOptional,
           const aclTensor* offsetsOptional, const aclTensor* groupIndexOptional, bool activateLeft,
           char* quantModeOptional, int64_t groupListType, int64_t dstType, const aclTensor* yOut,
           const aclTensor* scaleOut);
