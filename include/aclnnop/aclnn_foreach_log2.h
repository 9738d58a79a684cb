#pragma once
#include "aclnn_util.h"

// out[i] = log2(x[i]).
ACLNN_PAIR(nn, aclnnForeachLog2, const aclTensorList* x, const aclTensorList* out);
