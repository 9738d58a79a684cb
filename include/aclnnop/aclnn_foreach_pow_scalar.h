#pragma once
#include "aclnn_util.h"

// out[i] = pow(x[i], scalar).
ACLNN_PAIR(nn, aclnnForeachPowScalar, const aclTensorList* x, const aclTensor* scalar, const aclTensorList* out);
