#pragma once
#include "aclnn_util.h"

// The gradient of aclnnLogSigmoid. buffer is not read.
ACLNN_PAIR(nn, aclnnLogSigmoidBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* buffer,
           aclTensor* gradInput);
