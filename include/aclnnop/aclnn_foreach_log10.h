#pragma once
#include "aclnn_util.h"

// out[i] = log10(x[i]).
ACLNN_PAIR(nn, aclnnForeachLog10, const aclTensorList* x, const aclTensorList* out);
