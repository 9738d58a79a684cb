#pragma once
#include "aclnn_util.h"

// out[i] = expm1(x[i]).
ACLNN_PAIR(nn, aclnnForeachExpm1, const aclTensorList* x, const aclTensorList* out);
