#pragma once
#include "aclnn_util.h"

// As aclnnGroupedDynamicMxQuant, with the scaleAlg and dstTypeMax of aclnnDynamicMxQuantV2.
ACLNN_PAIR(nn, aclnnGroupedDynamicMxQuantV2, const aclTensor* x, const aclTensor* groupIndex, const char* roundMode,
           int64_t dstType, int64_t blocksize, int64_t scaleAlg, double dstTypeMax, const aclTensor* y,
           const aclTensor* mxscale);
