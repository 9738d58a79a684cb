#pragma once
#include "aclnn_util.h"

// out[i] = x1[i] + scalar * x2[i] * x3[i].
ACLNN_PAIR(nn, aclnnForeachAddcmulScalar, const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* x3,
           const aclTensor* scalar, const aclTensorList* out);
