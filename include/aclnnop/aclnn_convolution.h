#pragma once
#include "aclnn_util.h"

// A convolution along 1 to 3 axes, or its transpose. bias may be null. padding has one number for each axis, or both
// ends of each in turn. outputPadding lengthens the result only if transposed.
ACLNN_PAIR(nn, aclnnConvolution, const aclTensor* input, const aclTensor* weight, const aclTensor* bias,
           const aclIntArray* stride, const aclIntArray* padding, const aclIntArray* dilation, bool transposed,
           const aclIntArray* outputPadding, const int64_t groups, aclTensor* output, int8_t cubeMathType);

// A convolution along time, of self [T, B, C] with weight [K, C, M].
ACLNN_PAIR(nn, aclnnConvTbc, const aclTensor* self, const aclTensor* weight, const aclTensor* bias, const int64_t pad,
           aclTensor* output, int8_t cubeMathType);

// A convolution with one group for each channel.
ACLNN_PAIR(nn, aclnnConvDepthwise2d, const aclTensor* self, const aclTensor* weight, const aclIntArray* kernelSize,
           const aclTensor* bias, const aclIntArray* stride, const aclIntArray* padding, const aclIntArray* dilation,
           aclTensor* out, int8_t cubeMathType);
