#pragma once
#include "aclnn_util.h"

// aclnnApplyRotaryPosEmb, which pairs halves, quarters or neighbours.
ACLNN_PAIR(transformer, aclnnApplyRotaryPosEmbV2, aclTensor* queryRef, aclTensor* keyRef, const aclTensor* cos,
           const aclTensor* sin, int64_t layout, char* rotaryMode);
