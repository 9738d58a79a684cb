#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSoftshrink.
ACLNN_PAIR(nn, aclnnSoftshrinkBackward, const aclTensor* gradOutput, const aclTensor* self, const aclScalar* lambda,
           aclTensor* gradInput);
