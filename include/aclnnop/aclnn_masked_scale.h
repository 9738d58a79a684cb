#pragma once
#include "aclnn_util.h"

// out = self * mask * scale.
ACLNN_PAIR(math, aclnnMaskedScale, const aclTensor* self, const aclTensor* mask, float scale, aclTensor* out);
