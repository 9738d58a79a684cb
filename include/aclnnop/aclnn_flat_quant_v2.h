#pragma once
#include "aclnn_util.h"

// As aclnnFlatQuant. For 4-bit floats, a dstTypeMax other than 0 means scaleAlg 2 of aclnnDynamicMxQuantV2.
ACLNN_PAIR(nn, aclnnFlatQuantV2, const aclTensor* x, const aclTensor* kroneckerP1, const aclTensor* kroneckerP2,
           double clipRatio, double dstTypeMax, aclTensor* out, aclTensor* quantScale);
