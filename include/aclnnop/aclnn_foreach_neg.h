#pragma once
#include "aclnn_util.h"

// out[i] = -x[i].
ACLNN_PAIR(nn, aclnnForeachNeg, const aclTensorList* x, const aclTensorList* out);
