#pragma once
#include "aclnn_util.h"

// out[i] = max(x1[i], x2[i]).
ACLNN_PAIR(nn, aclnnForeachMaximumList, const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* out);
