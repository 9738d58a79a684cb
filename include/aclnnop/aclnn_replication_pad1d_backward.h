#pragma once
#include "aclnn_util.h"

// The gradient of aclnnReplicationPad1d.
ACLNN_PAIR(math, aclnnReplicationPad1dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* padding, aclTensor* gradInput);
