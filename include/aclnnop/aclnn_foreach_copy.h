#pragma once
#include "aclnn_util.h"

// out[i] = x[i], converted.
ACLNN_PAIR(nn, aclnnForeachCopy, const aclTensorList* x, aclTensorList* out);
