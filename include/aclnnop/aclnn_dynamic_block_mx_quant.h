#pragma once
#include "aclnn_util.h"

// As aclnnDynamicMxQuantV2, for blocks of 32 by 32. The scales are repeated for each row in mxscale1Out and for each
// column in mxscale2Out, so the codes serve either side of a product.
ACLNN_PAIR(nn, aclnnDynamicBlockMxQuant, const aclTensor* x, char* roundModeOptional, int64_t dstType, int64_t scaleAlg,
           double dstTypeMax, const aclTensor* yOut, const aclTensor* mxscale1Out, const aclTensor* mxscale2Out);
