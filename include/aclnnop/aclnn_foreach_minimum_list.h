#pragma once
#include "aclnn_util.h"

// out[i] = min(x1[i], x2[i]).
ACLNN_PAIR(nn, aclnnForeachMinimumList, const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* out);
