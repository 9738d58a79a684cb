#pragma once
#include "aclnn_util.h"

// out[i] = x1[i] - alpha * x2[i].
ACLNN_PAIR(nn, aclnnForeachSubListV2, const aclTensorList* x1, const aclTensorList* x2, const aclScalar* alpha,
           aclTensorList* out);
