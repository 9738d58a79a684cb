#pragma once
#include "aclnn_util.h"

// out = x / scales + zeroPoints. Each holds one value, or one for each place along axis. If both hold one, axis may be
// anything, since PyTorch passes 1 at every rank.
ACLNN_PAIR(nn, aclnnQuantize, const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints,
           aclDataType dtype, int32_t axis, aclTensor* out);
