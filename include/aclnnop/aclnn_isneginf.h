#pragma once
#include "aclnn_util.h"

// out = whether self is minus infinity.
ACLNN_PAIR(math, aclnnIsNegInf, const aclTensor* self, aclTensor* out);
