#pragma once
#include "aclnn_util.h"

// The gradients of aclnnMaskedCausalConv1d.
ACLNN_PAIR(transformer, aclnnMaskedCausalConv1dBackward, const aclTensor* gradOutput, const aclTensor* input,
           const aclTensor* weight, const aclTensor* maskOptional, aclTensor* gradInput, aclTensor* gradWeight);
