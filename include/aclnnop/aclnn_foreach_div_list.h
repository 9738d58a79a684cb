#pragma once
#include "aclnn_util.h"

// out[i] = x1[i] / x2[i].
ACLNN_PAIR(nn, aclnnForeachDivList, const aclTensorList* x1, const aclTensorList* x2, aclTensorList* out);
