#pragma once
#include "aclnn_util.h"

// Attention of each query [B, H, i, k, D] over all j, with the keys key1[i, j] + key2[j, k] and the like values.
// attenMask is [B, 1, i, 1, j].
ACLNN_PAIR(transformer, aclnnFusedFloydAttention, const aclTensor* query, const aclTensor* key1,
           const aclTensor* value1, const aclTensor* key2, const aclTensor* value2, const aclTensor* attenMaskOptional,
           double scaleValue, aclTensor* softmaxMaxOut, aclTensor* softmaxSumOut, aclTensor* attentionOutOut);
