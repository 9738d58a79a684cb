#pragma once
#include "aclnn_util.h"

// out[i] = exp(x[i]).
ACLNN_PAIR(nn, aclnnForeachExp, const aclTensorList* x, const aclTensorList* out);
