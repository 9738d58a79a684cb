#pragma once
#include "aclnn_util.h"

// The gradient of aclnnGelu.
ACLNN_PAIR(nn, aclnnGeluBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* gradInput);
