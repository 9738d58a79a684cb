#pragma once
#include "aclnn_util.h"

// aclnnDynamicMxQuantV2 of a SwiGLU along activateDim, whose modes are those of aclnnDequantSwigluQuantV2. groupIndex
// has the sizes of groups (groupMode 0) or their ends (1). They cut axis as in aclnnGroupedDynamicMxQuant, or the rows
// if axis is the last. Later rows get zeros.
ACLNN_PAIR(nn, aclnnSwigluMxQuant, const aclTensor* x, const aclTensor* groupIndexOptional, int64_t activateDim,
           bool activateLeft, int64_t swigluMode, double clampLimit, double gluAlpha, double gluBias, int64_t groupMode,
           int64_t axis, int64_t dstType, char* roundModeOptional, int64_t scaleAlg, double maxDtypeValue,
           const aclTensor* yOut, const aclTensor* mxscaleOut);
