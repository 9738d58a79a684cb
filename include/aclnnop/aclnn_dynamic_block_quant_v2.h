#pragma once
#include "aclnn_util.h"

// As aclnnDynamicBlockQuant, with dstTypeMax as the largest code unless it is 0.
ACLNN_PAIR(nn, aclnnDynamicBlockQuantV2, const aclTensor* x, double minScale, char* roundModeOptional, int64_t dstType,
           int64_t rowBlockSize, int64_t colBlockSize, double dstTypeMax, const aclTensor* yOut,
           const aclTensor* scaleOut);
