#pragma once
#include "aclnn_util.h"

// The gradient of aclnnLogSigmoid. buffer is empty or has the shape of self; the result follows from self alone.
ACLNN_PAIR(nn, aclnnLogSigmoidBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* buffer,
           aclTensor* gradInput);
