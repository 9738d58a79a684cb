#pragma once
#include "aclnn_util.h"

// out[i] = atan(x[i]).
ACLNN_PAIR(nn, aclnnForeachAtan, const aclTensorList* x, const aclTensorList* out);
