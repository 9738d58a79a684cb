#pragma once
#include "aclnn_util.h"

// Averages over sliding windows. A divisorOverride of 0 means none.
ACLNN_PAIR(nn, aclnnAvgPool3d, const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* stride,
           const aclIntArray* padding, bool ceilMode, bool countIncludePad, int64_t divisorOverride, aclTensor* out);
