#pragma once
#include "aclnn_util.h"

// (the convolution of the codes + bias) * scale, with one of each for every output channel. Sums are in F32.
ACLNN_PAIR(nn, aclnnQuantConvolution, const aclTensor* input, const aclTensor* weight, const aclTensor* bias,
           const aclTensor* scale, const aclTensor* offset, const aclIntArray* stride, const aclIntArray* padding,
           const aclIntArray* dilation, bool transposed, const aclIntArray* outputPadding, int64_t groups,
           int32_t offsetx, const char* roundMode, aclTensor* output);
