#pragma once
#include "aclnn_util.h"

// out = whether x is infinite.
ACLNN_PAIR(math, aclnnIsInf, const aclTensor* x, const aclTensor* out);
