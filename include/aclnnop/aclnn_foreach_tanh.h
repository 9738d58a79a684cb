#pragma once
#include "aclnn_util.h"

// out[i] = tanh(x[i]).
ACLNN_PAIR(nn, aclnnForeachTanh, const aclTensorList* x, const aclTensorList* out);
