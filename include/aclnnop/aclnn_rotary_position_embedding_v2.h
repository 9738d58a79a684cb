#pragma once
#include "aclnn_util.h"

// aclnnRotaryPositionEmbedding. If the square matrix rotate is given, r is x times it, in place of the pairs of a mode.
ACLNN_PAIR(transformer, aclnnRotaryPositionEmbeddingV2, const aclTensor* x, const aclTensor* cos, const aclTensor* sin,
           int64_t mode, const aclTensor* rotateOptional, aclTensor* out);
