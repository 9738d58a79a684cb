#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleNearestExact3d.
ACLNN_PAIR(cv, aclnnUpsampleNearestExact3dBackward, const aclTensor* gradOut, const aclIntArray* outputSize,
           const aclIntArray* inputSize, double scalesD, double scalesH, double scalesW, aclTensor* gradInput);
