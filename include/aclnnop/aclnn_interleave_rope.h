#pragma once
#include "aclnn_util.h"

// aclnnRotaryPositionEmbedding in mode 3: the even elements move to the first half, and the halves are paired.
ACLNN_PAIR(transformer, aclnnInterleaveRope, const aclTensor* x, const aclTensor* cos, const aclTensor* sin,
           aclTensor* out);
