#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleBicubic2dAA.
ACLNN_PAIR(cv, aclnnUpsampleBicubic2dAAGrad, const aclTensor* gradOutput, const aclIntArray* outputSize,
           const aclIntArray* inputSize, bool alignCorners, double scalesH, double scalesW, aclTensor* out);
