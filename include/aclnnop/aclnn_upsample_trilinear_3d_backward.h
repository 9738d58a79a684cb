#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleTrilinear3d.
ACLNN_PAIR(cv, aclnnUpsampleTrilinear3dBackward, const aclTensor* gradOut, const aclIntArray* outputSize,
           const aclIntArray* inputSize, bool alignCorners, double scalesD, double scalesH, double scalesW,
           aclTensor* gradInput);
