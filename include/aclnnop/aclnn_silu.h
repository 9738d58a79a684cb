#pragma once
#include "aclnn_util.h"

// out = self * sigmoid(self).
ACLNN_PAIR(nn, aclnnSilu, const aclTensor* self, aclTensor* out);
