#pragma once
#include "aclnn_util.h"

// out = |self| <= lambd ? 0 : self.
ACLNN_PAIR(nn, aclnnHardshrink, const aclTensor* self, const aclScalar* lambd, aclTensor* out);
