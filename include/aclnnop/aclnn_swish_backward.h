#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSwish.
ACLNN_PAIR(nn, aclnnSwishBackward, const aclTensor* gradOutput, const aclTensor* self, const aclScalar* betaOptional,
           aclTensor* gradInput);
