#pragma once
#include "aclnn_util.h"

// The gradients of aclnnRotaryPositionEmbedding. Those of cos and sin are written only if x is given.
ACLNN_PAIR(transformer, aclnnRotaryPositionEmbeddingGrad, const aclTensor* dy, const aclTensor* cos,
           const aclTensor* sin, const aclTensor* xOptional, int64_t mode, const aclTensor* dxOut,
           const aclTensor* dcosOut, const aclTensor* dsinOut);
