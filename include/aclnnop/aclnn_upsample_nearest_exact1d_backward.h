#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleNearestExact1d.
ACLNN_PAIR(cv, aclnnUpsampleNearestExact1dBackward, const aclTensor* gradOutput, const aclIntArray* outputSize,
           const aclIntArray* inputSize, double scales, aclTensor* out);
