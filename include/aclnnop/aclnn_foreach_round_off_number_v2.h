#pragma once
#include "aclnn_util.h"

// By roundMode, x[i] rounded: 1 to even, 2 down, 3 up, 4 half away from zero, 5 toward zero, 6 to odd. 7 is its
// fraction. The vendor's page leaves out mode 7, which torch_npu sends.
ACLNN_PAIR(nn, aclnnForeachRoundOffNumberV2, const aclTensorList* x, const aclScalar* roundMode, aclTensorList* out);
