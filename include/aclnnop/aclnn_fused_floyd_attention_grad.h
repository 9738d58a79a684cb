#pragma once
#include "aclnn_util.h"

// The gradients of aclnnFusedFloydAttention.
ACLNN_PAIR(transformer, aclnnFusedFloydAttentionGrad, const aclTensor* query, const aclTensor* key1,
           const aclTensor* value1, const aclTensor* key2, const aclTensor* value2, const aclTensor* dy,
           const aclTensor* attenMaskOptional, const aclTensor* softmaxMax, const aclTensor* softmaxSum,
           const aclTensor* attentionIn, double scaleValue, aclTensor* dqOut, aclTensor* dk1Out, aclTensor* dv1Out,
           aclTensor* dk2Out, aclTensor* dv2Out);
