#pragma once
#include "aclnn_util.h"

// out[i] = 1 / x[i].
ACLNN_PAIR(nn, aclnnForeachReciprocal, const aclTensorList* x, const aclTensorList* out);
