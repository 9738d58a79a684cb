#pragma once
#include "aclnn_util.h"

// out[i] = max(x[i], scalar).
ACLNN_PAIR(nn, aclnnForeachMaximumScalarV2, const aclTensorList* x, const aclScalar* scalar, aclTensorList* out);
