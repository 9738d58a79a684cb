#pragma once
#include "aclnn_util.h"

// out[i] = pow(scalar, x[i]).
ACLNN_PAIR(nn, aclnnForeachPowScalarAndTensor, const aclScalar* scalar, const aclTensorList* x,
           const aclTensorList* out);
