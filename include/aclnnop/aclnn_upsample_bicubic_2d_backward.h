#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleBicubic2d.
ACLNN_PAIR(cv, aclnnUpsampleBicubic2dBackward, const aclTensor* gradOut, const aclIntArray* outputSize,
           const aclIntArray* inputSize, const bool alignCorners, double scalesH, double scalesW, aclTensor* gradInput);
