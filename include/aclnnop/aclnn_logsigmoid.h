#pragma once
#include "aclnn_util.h"

// out = log(sigmoid(self)).
ACLNN_PAIR(nn, aclnnLogSigmoid, const aclTensor* self, aclTensor* out);

// As aclnnLogSigmoid. buffer is left as it is.
ACLNN_PAIR(nn, aclnnLogSigmoidForward, const aclTensor* self, aclTensor* out, aclTensor* buffer);
