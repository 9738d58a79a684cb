#pragma once
#include "aclnn_util.h"

// Gives each block of rowBlockSize by colBlockSize the scale min(its peak / the largest code, 1 / minScale), and the
// codes of x over it.
ACLNN_PAIR(nn, aclnnDynamicBlockQuant, const aclTensor* x, double minScale, char* roundModeOptional, int64_t dstType,
           int64_t rowBlockSize, int64_t colBlockSize, const aclTensor* yOut, const aclTensor* scaleOut);
