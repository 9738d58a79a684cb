#pragma once
#include "aclnn_util.h"

// A convolution of NCHW images that reads each element of a window bilinearly, at a moved place. The channels of offset
// hold all moves along x, all along y, and if modulated all factors, each as [deformableGroups, Kh, Kw]. padding is
// top, bottom, left and right. deformOut gets what was read, as [N, C, Ho * Kh, Wo * Kw].
ACLNN_PAIR(nn, aclnnDeformableConv2d, const aclTensor* x, const aclTensor* weight, const aclTensor* offset,
           const aclTensor* biasOptional, const aclIntArray* kernelSize, const aclIntArray* stride,
           const aclIntArray* padding, const aclIntArray* dilation, int64_t groups, int64_t deformableGroups,
           bool modulated, aclTensor* out, aclTensor* deformOutOptional);
