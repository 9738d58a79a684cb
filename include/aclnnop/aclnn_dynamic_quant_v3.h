#pragma once
#include "aclnn_util.h"

// As DynamicQuantV2, with a scale for each row ("pertoken"), for each column of each matrix ("perchannel") or for all
// ("pertensor").
ACLNN_PAIR(nn, aclnnDynamicQuantV3, const aclTensor* x, const aclTensor* smoothScalesOptional,
           const aclTensor* groupIndexOptional, int64_t dstType, bool isSymmetrical, const char* quantMode,
           const aclTensor* yOut, const aclTensor* scaleOut, const aclTensor* offsetOut);
