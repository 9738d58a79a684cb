#pragma once
#include "aclnn_util.h"

// out[i] = pow(x1[i], x2[i]).
ACLNN_PAIR(nn, aclnnForeachPowList, const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* out);
