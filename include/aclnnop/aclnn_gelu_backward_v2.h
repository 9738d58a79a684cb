#pragma once
#include "aclnn_util.h"

// The gradient of aclnnGeluV2. approximate is "none" or "tanh".
ACLNN_PAIR(nn, aclnnGeluBackwardV2, const aclTensor* gradOutput, const aclTensor* self, char* approximate,
           aclTensor* gradInput);
