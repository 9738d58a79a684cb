#pragma once
#include "aclnn_util.h"

// out[i] = pow(x[i], scalars[i]).
ACLNN_PAIR(nn, aclnnForeachPowScalarList, const aclTensorList* x, const aclScalarList* scalars,
           const aclTensorList* out);
