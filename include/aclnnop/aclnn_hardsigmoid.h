#pragma once
#include "aclnn_util.h"

// out = min(max(self + 3, 0), 6) / 6.
ACLNN_PAIR(nn, aclnnHardsigmoid, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceHardsigmoid, const aclTensor* self);
