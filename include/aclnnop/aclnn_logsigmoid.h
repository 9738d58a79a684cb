#pragma once
#include "aclnn_util.h"

// out = log(sigmoid(self)).
ACLNN_PAIR(nn, aclnnLogSigmoid, const aclTensor* self, aclTensor* out);

// As aclnnLogSigmoid. A buffer that is not empty has the shape of self, and gets exp(-|self|).
ACLNN_PAIR(nn, aclnnLogSigmoidForward, const aclTensor* self, aclTensor* out, aclTensor* buffer);
