#pragma once
#include "aclnn_util.h"

// out = the gradient of aclnnLogSoftmax's input, from its output.
ACLNN_PAIR(nn, aclnnLogSoftmaxBackward, const aclTensor* gradOutput, const aclTensor* output, int64_t dim,
           aclTensor* out);
