#pragma once
#include "aclnn_util.h"

// out[i] is the norm of x[i], of the order `scalar`.
ACLNN_PAIR(nn, aclnnForeachNorm, const aclTensorList* x, const aclScalar* scalar, const aclTensorList* out);
