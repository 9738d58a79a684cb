#pragma once
#include "aclnn_util.h"

// The gradient of aclnnUpsampleNearestExact2d.
ACLNN_PAIR(cv, aclnnUpsampleNearestExact2dBackward, const aclTensor* gradOutput, const aclIntArray* outputSize,
           const aclIntArray* inputSize, double scalesH, double scalesW, aclTensor* out);
