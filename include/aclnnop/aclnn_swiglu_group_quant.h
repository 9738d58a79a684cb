#pragma once
#include "aclnn_util.h"

// Takes y = silu(a) * b * weight, for the halves a and b of each row, held to clampLimit if that is positive.
// groupIndex counts the rows of each group, which gets the scale max(its peak, 1e-8) / dstTypeMax and the codes of y
// over it. Later rows get zeros. scaleOptional is for other modes, and is not read.
ACLNN_PAIR(nn, aclnnSwigluGroupQuant, const aclTensor* x, const aclTensor* weightOptional,
           const aclTensor* groupIndexOptional, const aclTensor* scaleOptional, int64_t dstType, int64_t quantMode,
           int64_t blockSize, bool roundScale, double clampLimit, double dstTypeMax, bool outputOrigin,
           const aclTensor* yOut, const aclTensor* yScaleOut, const aclTensor* yOriginOut);
