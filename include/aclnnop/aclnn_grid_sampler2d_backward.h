#pragma once
#include "aclnn_util.h"

// The gradients of aclnnGridSampler2D.
ACLNN_PAIR(cv, aclnnGridSampler2DBackward, const aclTensor* gradOutput, const aclTensor* input, const aclTensor* grid,
           int64_t interpolationMode, int64_t paddingMode, bool alignCorners, const aclBoolArray* outputMask,
           aclTensor* inputGrad, aclTensor* gridGrad);
