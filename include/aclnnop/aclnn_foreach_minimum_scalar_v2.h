#pragma once
#include "aclnn_util.h"

// out[i] = min(x[i], scalar).
ACLNN_PAIR(nn, aclnnForeachMinimumScalarV2, const aclTensorList* x, const aclScalar* scalar, aclTensorList* out);
