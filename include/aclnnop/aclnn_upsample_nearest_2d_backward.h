#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleNearest2d.
ACLNN_PAIR(cv, aclnnUpsampleNearest2dBackward, const aclTensor* gradOut, const aclIntArray* outputSize,
           const aclIntArray* inputSize, double scalesH, double scalesW, aclTensor* gradInput);
