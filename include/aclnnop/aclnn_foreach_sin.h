#pragma once
#include "aclnn_util.h"

// out[i] = sin(x[i]).
ACLNN_PAIR(nn, aclnnForeachSin, const aclTensorList* x, const aclTensorList* out);
