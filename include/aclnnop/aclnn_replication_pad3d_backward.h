#pragma once
#include "aclnn_util.h"

// The gradient of aclnnReplicationPad3d.
ACLNN_PAIR(math, aclnnReplicationPad3dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* padding, aclTensor* gradInput);
