#pragma once
#include "aclnn_util.h"

// out[i] = sqrt(x[i]).
ACLNN_PAIR(nn, aclnnForeachSqrt, const aclTensorList* x, aclTensorList* out);
