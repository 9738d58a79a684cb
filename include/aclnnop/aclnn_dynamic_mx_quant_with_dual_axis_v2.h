#pragma once
#include "aclnn_util.h"

// As aclnnDynamicMxQuantWithDualAxis, with the dstTypeMax of aclnnDynamicMxQuantV2.
ACLNN_PAIR(nn, aclnnDynamicMxQuantWithDualAxisV2, const aclTensor* x, char* roundModeOptional, int64_t dstType,
           int64_t scaleAlg, double dstTypeMax, const aclTensor* y1Out, const aclTensor* mxscale1Out,
           const aclTensor* y2Out, const aclTensor* mxscale2Out);
