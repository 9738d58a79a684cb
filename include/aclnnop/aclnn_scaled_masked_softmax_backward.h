#pragma once
#include "aclnn_util.h"

// The gradient of aclnnScaledMaskedSoftmax, from its result y.
ACLNN_PAIR(nn, aclnnScaledMaskedSoftmaxBackward, const aclTensor* gradOutput, const aclTensor* y, const aclTensor* mask,
           double scale, bool fixTriuMask, aclTensor* out);
