#pragma once
#include "aclnn_util.h"

// out[i] = acos(x[i]).
ACLNN_PAIR(nn, aclnnForeachAcos, const aclTensorList* x, const aclTensorList* out);
