#pragma once
#include "aclnn_util.h"

// out[i] = max(x[i], scalars[i]).
ACLNN_PAIR(nn, aclnnForeachMaximumScalarList, const aclTensorList* x, const aclScalarList* scalars,
           const aclTensorList* out);
