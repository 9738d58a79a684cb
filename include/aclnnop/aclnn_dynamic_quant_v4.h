#pragma once
#include "aclnn_util.h"

// As DynamicQuantV3. A dstTypeMax above 0 stands for the largest code of an 8-bit float.
ACLNN_PAIR(nn, aclnnDynamicQuantV4, const aclTensor* x, const aclTensor* smoothScalesOptional,
           const aclTensor* groupIndexOptional, int64_t dstType, bool isSymmetrical, const char* quantMode,
           float dstTypeMax, const aclTensor* yOut, const aclTensor* scaleOut, const aclTensor* offsetOut);
