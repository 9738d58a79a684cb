#pragma once
#include "aclnn_util.h"

// out[i] = sinh(x[i]).
ACLNN_PAIR(nn, aclnnForeachSinh, const aclTensorList* x, const aclTensorList* out);
