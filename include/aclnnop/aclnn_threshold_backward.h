#pragma once
#include "aclnn_util.h"

// out = self <= threshold ? 0 : gradOutput.
ACLNN_PAIR(nn, aclnnThresholdBackward, const aclTensor* gradOutput, const aclTensor* self, const aclScalar* threshold,
           aclTensor* out);
