#pragma once
#include "aclnn_util.h"

// The gradient of aclnnTanh, from its result.
ACLNN_PAIR(math, aclnnTanhBackward, const aclTensor* gradOutput, const aclTensor* output, aclTensor* gradInput);
