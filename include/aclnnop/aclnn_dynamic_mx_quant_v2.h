#pragma once
#include "aclnn_util.h"

// As aclnnDynamicMxQuant. With scaleAlg 2 the peak is kept within dstTypeMax, unless that is 0.
ACLNN_PAIR(nn, aclnnDynamicMxQuantV2, const aclTensor* x, int64_t axis, char* roundModeOptional, int64_t dstType,
           int64_t blocksize, int64_t scaleAlg, double dstTypeMax, const aclTensor* yOut, const aclTensor* mxscaleOut);
