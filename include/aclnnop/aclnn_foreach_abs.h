#pragma once
#include "aclnn_util.h"

// out[i] = abs(x[i]).
ACLNN_PAIR(nn, aclnnForeachAbs, const aclTensorList* x, const aclTensorList* out);
