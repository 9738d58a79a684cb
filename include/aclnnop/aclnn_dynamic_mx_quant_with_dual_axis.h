#pragma once
#include "aclnn_util.h"

// aclnnDynamicMxQuant along the last axis into y1Out, and along the one before it into y2Out.
ACLNN_PAIR(nn, aclnnDynamicMxQuantWithDualAxis, const aclTensor* x, char* roundModeOptional, int64_t dstType,
           int64_t scaleAlg, const aclTensor* y1Out, const aclTensor* mxscale1Out, const aclTensor* y2Out,
           const aclTensor* mxscale2Out);
