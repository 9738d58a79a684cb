#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleBilinear2d.
ACLNN_PAIR(cv, aclnnUpsampleBilinear2dBackward, const aclTensor* gradOut, const aclIntArray* outputSize,
           const aclIntArray* inputSize, bool alignCorners, double scalesH, double scalesW, aclTensor* out);
