#pragma once
#include "aclnn_util.h"

/* aclnnInplaceQuantScatterV2 (aclnn_quant_scatter_v2.h) for an INT8 selfRef and the round mode "rint". */
ACLNN_PAIR(nn, aclnnInplaceQuantScatter, aclTensor* selfRef, const aclTensor* indices, const aclTensor* updates,
           const aclTensor* quantScales, const aclTensor* quantZeroPoints, int64_t axis, int64_t quantAxis,
           int64_t reduction);
