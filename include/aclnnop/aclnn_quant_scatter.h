#pragma once
#include "aclnn_util.h"

// As InplaceQuantScatterV2, for an INT8 selfRef and the roundMode "rint".
ACLNN_PAIR(nn, aclnnInplaceQuantScatter, aclTensor* selfRef, const aclTensor* indices, const aclTensor* updates,
           const aclTensor* quantScales, const aclTensor* quantZeroPoints, int64_t axis, int64_t quantAxis,
           int64_t reduction);
