#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSigmoid, from its result.
ACLNN_PAIR(nn, aclnnSigmoidBackward, const aclTensor* gradOutput, const aclTensor* output, aclTensor* gradInput);
