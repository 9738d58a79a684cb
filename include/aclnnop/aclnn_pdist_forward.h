#pragma once
#include "aclnn_util.h"

// As aclnnPdist, with the order as a scalar.
ACLNN_PAIR(math, aclnnPdistForward, const aclTensor* self, const aclScalar* pScalar, aclTensor* out);
