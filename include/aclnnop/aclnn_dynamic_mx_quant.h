#pragma once
#include "aclnn_util.h"

// Gives each blocksize elements along axis a power of two as their scale, and the codes of x over it. With scaleAlg 0
// the peak gets the greatest exponent of the codes, and may saturate. With 1 and 2 the scale is the least that keeps
// the peak within the codes.
ACLNN_PAIR(nn, aclnnDynamicMxQuant, const aclTensor* x, int64_t axis, char* roundModeOptional, int64_t dstType,
           int64_t blocksize, int64_t scaleAlg, const aclTensor* yOut, const aclTensor* mxscaleOut);
