#pragma once
#include "aclnn_util.h"

// out[i] = erf(x[i]).
ACLNN_PAIR(nn, aclnnForeachErf, const aclTensorList* x, const aclTensorList* out);
