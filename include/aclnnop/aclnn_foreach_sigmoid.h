#pragma once
#include "aclnn_util.h"

// out[i] = sigmoid(x[i]).
ACLNN_PAIR(nn, aclnnForeachSigmoid, const aclTensorList* x, const aclTensorList* out);
