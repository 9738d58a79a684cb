#pragma once
#include "aclnn_util.h"

// out[i] = sign(x[i]).
ACLNN_PAIR(nn, aclnnForeachSign, const aclTensorList* x, const aclTensorList* out);
