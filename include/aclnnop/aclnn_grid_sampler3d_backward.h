#pragma once
#include "aclnn_util.h"

// The gradients of aclnnGridSampler3D.
ACLNN_PAIR(cv, aclnnGridSampler3DBackward, const aclTensor* gradOutput, const aclTensor* input, const aclTensor* grid,
           int64_t interpolationMode, int64_t paddingMode, bool alignCorners, const aclBoolArray* outputMask,
           aclTensor* inputGrad, aclTensor* gridGrad);
