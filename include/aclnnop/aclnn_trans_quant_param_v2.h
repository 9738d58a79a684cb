#pragma once
#include "aclnn_util.h"

// Packs a scale and an offset for the quantised products. The scale keeps its first 19 bits, and the offset becomes a
// whole number from -256 to 255.
ACLNN_PAIR(nn, aclnnTransQuantParamV2, const aclTensor* scale, const aclTensor* offset, const aclTensor* out);
