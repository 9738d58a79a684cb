#pragma once
#include "aclnn_util.h"

// out[i] = min(x[i], scalar).
ACLNN_PAIR(nn, aclnnForeachMinimumScalar, const aclTensorList* x, const aclTensor* scalar, const aclTensorList* out);
