#pragma once
#include "aclnn_util.h"

// As aclnnDynamicMxQuantV2, with each peak taken as at least maxLowBound.
ACLNN_PAIR(nn, aclnnDynamicMxQuantV3, const aclTensor* x, int64_t axis, char* roundModeOptional, int64_t dstType,
           int64_t blocksize, int64_t scaleAlg, double dstTypeMax, double maxLowBound, const aclTensor* yOut,
           const aclTensor* mxscaleOut);
