#pragma once
#include "aclnn_util.h"

// out = 0 where |self| <= lambd, and else self moved toward 0 by bias.
ACLNN_PAIR(nn, aclnnShrink, const aclTensor* self, const aclScalar* lambd, const aclScalar* bias, aclTensor* out);
