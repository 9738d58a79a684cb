#pragma once
#include "aclnn_util.h"

// out[i] = x1[i] - alpha * x2[i].
ACLNN_PAIR(nn, aclnnForeachSubList, const aclTensorList* x1, const aclTensorList* x2, const aclTensor* alpha,
           const aclTensorList* out);
