#pragma once
#include "aclnn_util.h"

// As DynamicQuant. groupIndex holds the ends of groups of rows, each with its own row of smoothScales. With offsetOut,
// each row's least and greatest values get the least and greatest codes: yOut = x / scaleOut + offsetOut. A row of
// equal values then has the scale 2^-23, as in PyTorch.
ACLNN_PAIR(nn, aclnnDynamicQuantV2, const aclTensor* x, const aclTensor* smoothScalesOptional,
           const aclTensor* groupIndexOptional, int64_t dstType, const aclTensor* yOut, const aclTensor* scaleOut,
           const aclTensor* offsetOut);
