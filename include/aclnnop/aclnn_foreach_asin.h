#pragma once
#include "aclnn_util.h"

// out[i] = asin(x[i]).
ACLNN_PAIR(nn, aclnnForeachAsin, const aclTensorList* x, const aclTensorList* out);
