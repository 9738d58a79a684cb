#pragma once
#include "aclnn_util.h"

// out[i] = log1p(x[i]).
ACLNN_PAIR(nn, aclnnForeachLog1p, const aclTensorList* x, const aclTensorList* out);
