#pragma once
#include "aclnn_util.h"

// out[i] = x[i] - scalar.
ACLNN_PAIR(nn, aclnnForeachSubScalar, const aclTensorList* x, const aclTensor* scalar, const aclTensorList* out);
