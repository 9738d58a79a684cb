#pragma once
#include "aclnn_util.h"

// The gradient of aclnnHardsigmoid.
ACLNN_PAIR(nn, aclnnHardsigmoidBackward, const aclTensor* gradOutput, const aclTensor* self, aclTensor* out);
