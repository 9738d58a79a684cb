#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleLinear1d.
ACLNN_PAIR(cv, aclnnUpsampleLinear1dBackward, const aclTensor* gradOut, const aclIntArray* outputSize,
           const aclIntArray* inputSize, bool alignCorners, double scales, aclTensor* out);
