#pragma once
#include "aclnn_util.h"

// out[i] is the norm of x[i], of the order `scalar`. The 950 profile takes only 1, 2 and infinity.
ACLNN_PAIR(nn, aclnnForeachNorm, const aclTensorList* x, const aclScalar* scalar, const aclTensorList* out);
