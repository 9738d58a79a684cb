#pragma once
#include "aclnn_util.h"

// aclnnDynamicMxQuantWithDualAxisV2 of silu(a) * b, for the halves of the last axis; a is the left one if activateLeft.
// groupIndex has the ends of groups of rows, as in aclnnGroupedDynamicMxQuant.
ACLNN_PAIR(nn, aclnnSwigluMxQuantWithDualAxis, const aclTensor* x, const aclTensor* groupIndexOptional,
           bool activateLeft, char* roundModeOptional, int64_t scaleAlg, int64_t dstType, double dstTypeMax,
           const aclTensor* y1Out, const aclTensor* mxscale1Out, const aclTensor* y2Out, const aclTensor* mxscale2Out);
