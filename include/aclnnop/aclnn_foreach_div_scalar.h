#pragma once
#include "aclnn_util.h"

// out[i] = x[i] / scalar.
ACLNN_PAIR(nn, aclnnForeachDivScalar, const aclTensorList* x, const aclTensor* scalar, aclTensorList* out);
