#pragma once
#include "aclnn_util.h"

// out[i] = x1[i] + weight[i] * (x2[i] - x1[i]).
ACLNN_PAIR(nn, aclnnForeachLerpList, const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* weight,
           aclTensorList* out);
