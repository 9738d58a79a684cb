#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSelu, from its result.
ACLNN_PAIR(nn, aclnnSeluBackward, const aclTensor* gradOutput, const aclTensor* result, aclTensor* gradInput);
