#pragma once
#include "aclnn_util.h"

// The gradient of input in aclnnBatchNormElemt, from those sums over all devices and their sample counts.
ACLNN_PAIR(nn, aclnnBatchNormElemtBackward, const aclTensor* gradOut, const aclTensor* input, const aclTensor* mean,
           const aclTensor* invstd, const aclTensor* weight, const aclTensor* sumDy, const aclTensor* sumDyXmu,
           aclTensor* counter, aclTensor* gradInput);
