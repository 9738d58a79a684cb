#pragma once
#include "aclnn_util.h"

// As aclnnFakeQuantPerTensorAffineCachemask, with a scale and a zeroPoint for each place along axis.
ACLNN_PAIR(nn, aclnnFakeQuantPerChannelAffineCachemask, const aclTensor* self, const aclTensor* scale,
           const aclTensor* zeroPoint, int64_t axis, int64_t quantMin, int64_t quantMax, aclTensor* out,
           aclTensor* mask);
