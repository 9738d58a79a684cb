#pragma once
#include "aclnn_util.h"

// The gradient of aclnnLeakyRelu, from its input or, with selfIsResult, from its result.
ACLNN_PAIR(nn, aclnnLeakyReluBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclScalar* negativeSlope, bool selfIsResult, aclTensor* out);
