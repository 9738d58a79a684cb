#pragma once
#include "aclnn_util.h"

// out[i] = cosh(x[i]).
ACLNN_PAIR(nn, aclnnForeachCosh, const aclTensorList* x, const aclTensorList* out);
