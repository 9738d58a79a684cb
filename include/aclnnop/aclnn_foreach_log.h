#pragma once
#include "aclnn_util.h"

// out[i] = log(x[i]).
ACLNN_PAIR(nn, aclnnForeachLog, const aclTensorList* x, const aclTensorList* out);
