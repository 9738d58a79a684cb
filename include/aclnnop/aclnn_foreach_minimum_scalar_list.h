#pragma once
#include "aclnn_util.h"

// out[i] = min(x[i], scalars[i]).
ACLNN_PAIR(nn, aclnnForeachMinimumScalarList, const aclTensorList* x, const aclScalarList* scalars,
           const aclTensorList* out);
