#pragma once
#include "aclnn_util.h"

// The gradients of aclnnConvolution that outputMask asks for. biasSizes may be null, and else must be the shape of a
// gradBias that is asked for.
ACLNN_PAIR(nn, aclnnConvolutionBackward, const aclTensor* gradOutput, const aclTensor* input, const aclTensor* weight,
           const aclIntArray* biasSizes, const aclIntArray* stride, const aclIntArray* padding,
           const aclIntArray* dilation, bool transposed, const aclIntArray* outputPadding, int groups,
           const aclBoolArray* outputMask, int8_t cubeMathType, aclTensor* gradInput, aclTensor* gradWeight,
           aclTensor* gradBias);

// The gradients of aclnnConvTbc, where self is that of its output. Of bias only the shape counts.
ACLNN_PAIR(nn, aclnnConvTbcBackward, const aclTensor* self, const aclTensor* input, const aclTensor* weight,
           const aclTensor* bias, int64_t pad, int8_t cubeMathType, aclTensor* gradInput, aclTensor* gradWeight,
           aclTensor* gradBias);

// The gradients of aclnnDeformableConv2d, where offsetOut is its deformOut. Any of them may be null.
ACLNN_PAIR(nn, aclnnDeformableConv2dBackward, const aclTensor* input, const aclTensor* gradOutput,
           const aclTensor* offsetOut, const aclTensor* weight, const aclTensor* offset, const aclIntArray* kernelSize,
           const aclIntArray* stride, const aclIntArray* padding, const aclIntArray* dilation, int64_t groups,
           int64_t deformableGroups, bool modulated, aclTensor* gradInput, aclTensor* gradWeight, aclTensor* gradOffset,
           aclTensor* gradBias);
