#pragma once
#include "aclnn_util.h"

// out[i] = x1[i] + scalars[i] * x2[i] * x3[i].
ACLNN_PAIR(nn, aclnnForeachAddcmulScalarList, const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* x3,
           const aclTensor* scalars, const aclTensorList* out);
