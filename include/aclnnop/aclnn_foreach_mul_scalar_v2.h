#pragma once
#include "aclnn_util.h"

// out[i] = x[i] * scalar.
ACLNN_PAIR(nn, aclnnForeachMulScalarV2, const aclTensorList* x, const aclScalar* scalar, aclTensorList* out);
