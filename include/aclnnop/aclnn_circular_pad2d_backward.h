#pragma once
#include "aclnn_util.h"

// The gradient of aclnnCircularPad2d.
ACLNN_PAIR(math, aclnnCircularPad2dBackward, const aclTensor* gradOutput, const aclTensor* self,
           const aclIntArray* padding, aclTensor* gradInput);
