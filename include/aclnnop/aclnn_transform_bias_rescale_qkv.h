#pragma once
#include "aclnn_util.h"

// Adds qkvBias to qkv of [B, T, 3 * numHeads * D], and cuts it into three of [B, numHeads, T, D]. qOut is divided by
// sqrt(D).
ACLNN_PAIR(nn, aclnnTransformBiasRescaleQkv, const aclTensor* qkv, const aclTensor* qkvBias, int64_t numHeads,
           aclTensor* qOut, aclTensor* kOut, aclTensor* vOut);
