#pragma once
#include "aclnn_util.h"

// out = the gradient of aclnnSoftmax's input, from its output.
ACLNN_PAIR(nn, aclnnSoftmaxBackward, const aclTensor* gradOutput, const aclTensor* output, int64_t dim, aclTensor* out);
