#pragma once
#include "aclnn_util.h"

// out[i] = x[i], converted, and broadcast if out[i] is larger.
ACLNN_PAIR(nn, aclnnForeachCopy, const aclTensorList* x, aclTensorList* out);
