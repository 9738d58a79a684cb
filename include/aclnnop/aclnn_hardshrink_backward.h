#pragma once
#include "aclnn_util.h"

// The gradient of aclnnHardshrink.
ACLNN_PAIR(nn, aclnnHardshrinkBackward, const aclTensor* gradOutput, const aclTensor* self, const aclScalar* lambd,
           aclTensor* gradInput);
