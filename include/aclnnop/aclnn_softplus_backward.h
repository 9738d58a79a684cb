#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSoftplus.
ACLNN_PAIR(nn, aclnnSoftplusBackward, const aclTensor* gradOutput, const aclTensor* self, const aclScalar* beta,
           const aclScalar* threshold, aclTensor* gradInput);
