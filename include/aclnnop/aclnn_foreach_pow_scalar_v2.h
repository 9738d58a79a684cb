#pragma once
#include "aclnn_util.h"

// out[i] = pow(x[i], scalar).
ACLNN_PAIR(nn, aclnnForeachPowScalarV2, const aclTensorList* x, const aclScalar* scalar, aclTensorList* out);
