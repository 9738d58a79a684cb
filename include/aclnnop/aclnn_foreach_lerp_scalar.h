#pragma once
#include "aclnn_util.h"

// out[i] = x1[i] + weight * (x2[i] - x1[i]).
ACLNN_PAIR(nn, aclnnForeachLerpScalar, const aclTensorList* x1, const aclTensorList* x2, const aclScalar* weight,
           aclTensorList* out);
