#pragma once
#include "aclnn_util.h"

// out[i] = max(x[i], scalar).
ACLNN_PAIR(nn, aclnnForeachMaximumScalar, const aclTensorList* x, const aclTensor* scalar, const aclTensorList* out);
