#pragma once
#include "aclnn_util.h"

// out = self moved toward 0 by lambd, but not past it.
ACLNN_PAIR(nn, aclnnSoftshrink, const aclTensor* self, const aclScalar* lambd, aclTensor* out);
