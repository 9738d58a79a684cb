#pragma once
#include "aclnn_util.h"

// out = softmax(x * scaleValue + attenMask + relativePosBias) along the last axis, for attention in W windows. x is [B,
// W, N, S1, S2] or [B * W, N, S1, S2]. attenMask is [W, S1, S2] and relativePosBias [N, S1, S2], or they have axes of 1
// as they would to broadcast.
ACLNN_PAIR(nn, aclnnMaskedSoftmaxWithRelPosBias, const aclTensor* x, const aclTensor* attenMaskOptional,
           const aclTensor* relativePosBias, double scaleValue, int64_t innerPrecisionMode, const aclTensor* out);
