#pragma once
#include "aclnn_util.h"

// The gradients of aclnnPrelu.
ACLNN_PAIR(nn, aclnnPreluBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* weight,
           aclTensor* gradInput, aclTensor* gradWeight);
