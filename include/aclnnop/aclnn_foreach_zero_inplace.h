#pragma once
#include "aclnn_util.h"

// x[i] = 0.
ACLNN_PAIR(nn, aclnnForeachZeroInplace, const aclTensorList* x);
