#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleNearest1d.
ACLNN_PAIR(cv, aclnnUpsampleNearest1dBackward, const aclTensor* gradOut, const aclIntArray* outputSize,
           const aclIntArray* inputSize, double scales, aclTensor* out);
