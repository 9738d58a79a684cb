#pragma once
#include "aclnn_util.h"

// out[i] = erfc(x[i]).
ACLNN_PAIR(nn, aclnnForeachErfc, const aclTensorList* x, const aclTensorList* out);
