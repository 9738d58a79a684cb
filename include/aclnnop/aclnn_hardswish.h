#pragma once
#include "aclnn_util.h"

// out = self * hardsigmoid(self).
ACLNN_PAIR(nn, aclnnHardswish, const aclTensor* self, const aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceHardswish, const aclTensor* self);
