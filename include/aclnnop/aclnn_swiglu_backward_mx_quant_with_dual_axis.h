#pragma once
#include "aclnn_util.h"

// As aclnnSwigluMxQuantWithDualAxis, of the SwiGLU's gradient for x.
ACLNN_PAIR(nn, aclnnSwigluBackwardMxQuantWithDualAxis, const aclTensor* x, const aclTensor* yGrad,
           const aclTensor* groupIndexOptional, bool activateLeft, char* roundModeOptional, int64_t scaleAlg,
           int64_t dstType, double dstTypeMax, const aclTensor* y1Out, const aclTensor* mxscale1Out,
           const aclTensor* y2Out, const aclTensor* mxscale2Out);
