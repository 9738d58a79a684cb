#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleNearest3d.
ACLNN_PAIR(cv, aclnnUpsampleNearest3dBackward, const aclTensor* gradOut, const aclIntArray* outputSize,
           const aclIntArray* inputSize, double scalesD, double scalesH, double scalesW, aclTensor* gradInput);
