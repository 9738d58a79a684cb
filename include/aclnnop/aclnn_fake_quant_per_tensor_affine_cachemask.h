#pragma once
#include "aclnn_util.h"

// out = (code - zeroPoint) * scale, where code is round(self / scale) + zeroPoint, clamped from quantMin to quantMax.
// mask is true where it needed no clamping. If fakeQuantEnabled is below 1, out is self and mask is all true.
ACLNN_PAIR(nn, aclnnFakeQuantPerTensorAffineCachemask, const aclTensor* self, const aclTensor* scale,
           const aclTensor* zeroPoint, float fakeQuantEnabled, int64_t quantMin, int64_t quantMax, aclTensor* out,
           aclTensor* mask);
