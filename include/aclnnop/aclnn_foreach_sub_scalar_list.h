#pragma once
#include "aclnn_util.h"

// out[i] = x[i] - scalars[i].
ACLNN_PAIR(nn, aclnnForeachSubScalarList, const aclTensorList* x, const aclScalarList* scalars,
           const aclTensorList* out);
