#pragma once
#include "aclnn_util.h"

// By roundMode, x[i] rounded: 1 to even, 2 down, 3 up, 4 half away from zero, 5 toward zero, 6 to odd. 7 is its
// fraction. Any other mode is a fault, as a bad index is.
ACLNN_PAIR(nn, aclnnForeachRoundOffNumber, const aclTensorList* x, const aclTensor* roundMode,
           const aclTensorList* out);
