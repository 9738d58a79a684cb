#pragma once
#include "aclnn_util.h"

// out = gradOutput where self lies strictly between min and max, and else 0.
ACLNN_PAIR(nn, aclnnHardtanhBackward, const aclTensor* gradOutput, const aclTensor* self, const aclScalar* min,
           const aclScalar* max, aclTensor* out);
