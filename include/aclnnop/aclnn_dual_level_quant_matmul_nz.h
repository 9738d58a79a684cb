#pragma once
#include "aclnn_util.h"

// x1 x2 + bias, for sides from aclnnDynamicDualLevelMxQuant. x2Level0Scale is [blocks, N] even with transposeX2. An x2
// of bytes holds pairs of codes along its last axis.
ACLNN_PAIR(nn, aclnnDualLevelQuantMatmulWeightNz, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* x1Level0Scale, const aclTensor* x2Level0Scale, const aclTensor* x1Level1Scale,
           const aclTensor* x2Level1Scale, const aclTensor* optionalBias, bool transposeX1, bool transposeX2,
           int64_t level0GroupSize, int64_t level1GroupSize, aclTensor* out);
