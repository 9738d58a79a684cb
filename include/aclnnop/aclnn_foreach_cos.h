#pragma once
#include "aclnn_util.h"

// out[i] = cos(x[i]).
ACLNN_PAIR(nn, aclnnForeachCos, const aclTensorList* x, const aclTensorList* out);
