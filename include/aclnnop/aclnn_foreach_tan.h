#pragma once
#include "aclnn_util.h"

// out[i] = tan(x[i]).
ACLNN_PAIR(nn, aclnnForeachTan, const aclTensorList* x, const aclTensorList* out);
