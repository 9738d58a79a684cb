#pragma once
#include "aclnn_util.h"

// The gradient of aclnnFastGelu.
ACLNN_PAIR(nn, aclnnFastGeluBackward, const aclTensor* gradOutput, const aclTensor* self, aclTensor* gradInput);
