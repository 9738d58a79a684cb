#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleBilinear2dAA.
ACLNN_PAIR(cv, aclnnUpsampleBilinear2dAABackward, const aclTensor* gradOutput, const aclIntArray* outputSize,
           const aclIntArray* inputSize, bool alignCorners, double scalesH, double scalesW, aclTensor* out);
