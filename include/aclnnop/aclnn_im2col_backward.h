#pragma once
#include "aclnn_util.h"

// The gradient of aclnnIm2col.
ACLNN_PAIR(cv, aclnnIm2colBackward, const aclTensor* gradOutput, const aclIntArray* inputSize,
           const aclIntArray* kernelSize, const aclIntArray* dilation, const aclIntArray* padding,
           const aclIntArray* stride, aclTensor* out);
