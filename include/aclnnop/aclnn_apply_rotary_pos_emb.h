#pragma once
#include "aclnn_util.h"

// Rotates the halves of each head in place, as aclnnRotaryPositionEmbedding does. Elements past the length of cos stay.
// The layouts from 1 to 4 are BSND, SBND, BNSD and TND, and all heads share their angles.
ACLNN_PAIR(transformer, aclnnApplyRotaryPosEmb, aclTensor* queryRef, aclTensor* keyRef, const aclTensor* cos,
           const aclTensor* sin, int64_t layout);
