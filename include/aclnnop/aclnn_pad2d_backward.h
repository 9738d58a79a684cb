#pragma once
#include "aclnn_util.h"

// The gradient of aclnnReflectionPad2d.
ACLNN_PAIR(math, aclnnReflectionPad2dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* padding, aclTensor* gradInput);

// The gradient of aclnnReplicationPad2d.
ACLNN_PAIR(math, aclnnReplicationPad2dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* padding, aclTensor* gradInput);
