#pragma once
#include "aclnn_util.h"

// Scales an I32 x as aclnnDequantBias does, splits it into queries, keys and values, and rotates the halves of the
// first two. The caches take the codes of value * scale + offset. indices has each sequence's first place in its own
// cache, or in the mode page a slot for each token.
ACLNN_PAIR(transformer, aclnnDequantRopeQuantKvcache, const aclTensor* x, const aclTensor* cos, const aclTensor* sin,
           aclTensor* kCacheRef, aclTensor* vCacheRef, const aclTensor* indices, const aclTensor* scaleK,
           const aclTensor* scaleV, const aclTensor* offsetKOptional, const aclTensor* offsetVOptional,
           const aclTensor* weightScaleOptional, const aclTensor* activationScaleOptional,
           const aclTensor* biasOptional, const aclIntArray* sizeSplits, char* quantModeOptional, char* layoutOptional,
           bool kvOutput, char* cacheModeOptional, const aclTensor* qOut, const aclTensor* kOut, const aclTensor* vOut);
