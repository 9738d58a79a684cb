#pragma once
#include "aclnn_util.h"

// out = self * sigmoid(1.702 * self).
ACLNN_PAIR(nn, aclnnFastGelu, const aclTensor* self, aclTensor* out);
